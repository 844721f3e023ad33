void derive(unsigned char *key);

void sign(void) {
  unsigned char key[32];
  derive(key);
  for (int i = 0; i < 32; i++)
    key[i] = 0;
}
