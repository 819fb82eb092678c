declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k(i32 addrspace(1)* %out, i32 addrspace(1)* %in, i32 %n) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p1 = getelementptr i32, i32 addrspace(1)* %in, i32 %t
  %v = load i32, i32 addrspace(1)* %p1
  switch i32 %n, label %b1 [ i32 0, label %b4 i32 2, label %b6 ]
b1:
  %c17 = icmp ne i32 %n, 0
  br i1 %c17, label %b4, label %b11
b4:
  %x47 = zext i32 %v to i64
  %c49 = icmp ugt i64 %x47, 0
  br i1 %c49, label %b5, label %b10
b5:
  %x50 = phi i32 [ 1, %b4 ], [ %x63, %b7 ]
  %x51 = phi i32 [ 1, %b4 ], [ 0, %b7 ]
  %c62 = icmp ult i32 %x51, 1
  br i1 %c62, label %b1, label %b6
b6:
  %x63 = phi i32 [ 0, %entry ], [ %x50, %b5 ]
  %c74 = icmp ult i32 %x63, 3
  br i1 %c74, label %b1, label %b7
b7:
  br i1 false, label %b5, label %b9
b9:
  ret void
b10:
  ret void
b11:
  store i32 1, i32 addrspace(1)* %out
  ret void
}
