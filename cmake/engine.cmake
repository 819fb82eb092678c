# The lane loops are vectorised by the compiler. sim/engine/fast/ runs only on a CPU with AVX2.
file(GLOB portable_sources CONFIGURE_DEPENDS sim/engine/*.c sim/group.c)
file(GLOB_RECURSE fast_sources CONFIGURE_DEPENDS sim/engine/fast/*.c)
if(NOT WAVESIM_SANITIZE AND CMAKE_BUILD_TYPE MATCHES "^Rel")
    set_property(SOURCE ${portable_sources} ${fast_sources} APPEND PROPERTY COMPILE_OPTIONS
        -O3 -fno-trapping-math)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_definitions(sim PRIVATE HAS_FAST_PATH)
    # Micro-ops jump to each other, so the code says vzeroupper itself, where it leaves them.
    set_property(SOURCE ${fast_sources} APPEND PROPERTY COMPILE_OPTIONS
        -mavx2 -mfma -mbmi -mbmi2 -mpopcnt -mno-vzeroupper -fno-stack-protector -fcf-protection=none)
else()
    set_property(SOURCE ${fast_sources} PROPERTY HEADER_FILE_ONLY ON)
endif()
