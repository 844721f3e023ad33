/* A matrix product with a stray store in the innermost loop. */
enum { N = 512 };

void gemm(double C[restrict N][N], double A[restrict N][N], double B[restrict N][N], double last[restrict N][N]) {
  for (long i = 0; i < N; i++)
    for (long j = 0; j < N; j++)
      for (long k = 0; k < N; k++)
        last[i][j] = C[i][j] += A[i][k] * B[k][j];
  for (long i = 0; i < N; i++)
    for (long j = 0; j < N; j++)
      last[i][j] = 0;
}
