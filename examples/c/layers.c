/* Two layers, in the style of a code generator. The second reads only 4 of the first one's 64 results. */
static void scale(const float *in, float *out) {
  for (int i = 0; i < 64; i++)
    out[i] = 2 * in[i];
}

static void tail(const float *in, float *out) {
  for (int i = 0; i < 4; i++)
    out[i] = in[60 + i];
}

void net(const float *x, float *y) {
  float t[64];
  scale(x, t);
  tail(t, y);
}
