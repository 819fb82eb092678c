define amdgpu_kernel void @k(i32 %n) {
entry:
  switch i32 %n, label %b1 [ i32 1, label %b4 ]
b1:
  %x10 = add i32 %n, 1
  br label %b3
b3:
  %x17 = phi i32 [ %x10, %b1 ], [ 0, %b4 ]
  %x18 = phi i32 [ 0, %b1 ], [ %x35, %b4 ]
  %c26 = icmp ult i32 %x17, 8
  br i1 %c26, label %b4, label %b1
b4:
  %x32 = phi i32 [ 0, %entry ], [ %x18, %b3 ]
  %x35 = add i32 %x32, 1
  %c36 = icmp ult i32 %x35, 8
  br i1 %c36, label %b3, label %b5
b5:
  ret void
}
