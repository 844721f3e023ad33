; The caller passes poison for a pointer that the function does not use.
target triple = "x86_64-pc-linux-gnu"
define void @u(ptr noundef %a, i64 noundef %n, i64 noundef %k, ptr %v) {
entry:
  %g = icmp sgt i64 %n, 0
  br i1 %g, label %l1, label %end
l1:
  %i = phi i64 [0,%entry],[%i1,%l1]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %i1 = add nsw i64 %i, 1
  %c = icmp slt i64 %i1, %n
  br i1 %c, label %l1, label %l2
l2:
  %j = phi i64 [0,%l1],[%j1,%latch]
  %q = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 1, ptr %q
  %h = icmp sgt i64 %k, 100
  br i1 %h, label %t, label %latch
t:
  %d = icmp slt i64 %j, 5
  br i1 %d, label %s, label %latch
s:
  %r = getelementptr inbounds i32, ptr %v, i64 %j
  store i32 2, ptr %r
  br label %latch
latch:
  %j1 = add nsw i64 %j, 1
  %e = icmp slt i64 %j1, %n
  br i1 %e, label %l2, label %end
end:
  ret void
}
@A = global [8 x i32] zeroinitializer
@N = global i64 8
@K = global i64 0
@f = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
define void @caller(i64 %n, i64 %k) noinline {
  call void @u(ptr @A, i64 %n, i64 %k, ptr poison)
  ret void
}
define i32 @main() {
  %n = load volatile i64, ptr @N
  %k = load volatile i64, ptr @K
  call void @caller(i64 %n, i64 %k)
  %x = load volatile i32, ptr @A
  call i32 (ptr, ...) @printf(ptr @f, i32 %x)
  ret i32 0
}
