static void hook(int *);
__attribute__((destructor)) static void call_hook(void) {
  int all[64] = {0};
  hook(all);
  printf("%d\n", all[40]);
}
