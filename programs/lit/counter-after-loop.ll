; A counter is the same in all lanes inside a divergent loop, so it can live in an SGPR. After the
; loop, each lane must have the value from the trip on which it left.

; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 < %s \
; RUN:   | wavesim run - --grid 4 --arg 'out=uint[4]' --arg in=uint:3,1,4,2 | FileCheck %s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O0 < %s \
; RUN:   | wavesim run - --grid 4 --arg 'out=uint[4]' --arg in=uint:3,1,4,2 --check | FileCheck %s

; CHECK-LABEL: {{^}}out
; CHECK-NEXT: 0: 30 10 40 20

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %trips = load i32, ptr addrspace(1) %from
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %trips
  br i1 %more, label %loop, label %exit
exit:
  %result = mul i32 %next, 10
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %result, ptr addrspace(1) %to
  ret void
}
