s_endpgm
.amdgpu_metadata
a: &a [*a]
.end_amdgpu_metadata
