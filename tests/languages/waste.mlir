func.func @pad(%out: memref<66x66xf64>, %in: memref<64x64xf64>) {
  %zero = arith.constant 0.0 : f64
  linalg.fill ins(%zero : f64) outs(%out : memref<66x66xf64>)
  %inner = memref.subview %out[1, 1] [64, 64] [1, 1] : memref<66x66xf64> to memref<64x64xf64, strided<[66, 1], offset: 67>>
  linalg.copy ins(%in : memref<64x64xf64>) outs(%inner : memref<64x64xf64, strided<[66, 1], offset: 67>>)
  return
}

func.func @prefix(%out: memref<?xf64>, %in: memref<?xf64>) {
  %zero = arith.constant 0.0 : f64
  %first = arith.constant 0 : index
  %length = memref.dim %in, %first : memref<?xf64>
  linalg.fill ins(%zero : f64) outs(%out : memref<?xf64>)
  %start = memref.subview %out[0] [%length] [1] : memref<?xf64> to memref<?xf64, strided<[1]>>
  memref.copy %in, %start : memref<?xf64> to memref<?xf64, strided<[1]>>
  return
}
