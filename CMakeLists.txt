cmake_minimum_required(VERSION 3.20)
project(wavesim VERSION 0.1.0 LANGUAGES C
    DESCRIPTION "Lowers, simulates, shows and tests AMDGPU exec-mask control flow")

option(WAVESIM_WERROR "Treat warnings in the source as errors" OFF)
option(WAVESIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_XOPEN_SOURCE=700)
# A fused multiply-add would round differently on the AVX2 and portable paths.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -ffp-contract=off -fno-math-errno)
if(WAVESIM_SANITIZE)
    add_compile_definitions(WAVESIM_SANITIZE)
    add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()

# Each folder is a library, and may use only the libraries that it lists.
function(wavesim_library folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.c)
    list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")
    add_library(${folder} STATIC ${sources})
    target_link_libraries(${folder} PUBLIC ${ARGN})
    if(WAVESIM_WERROR)
        target_compile_options(${folder} PRIVATE -Werror)
    endif()
endfunction()

wavesim_library(base m)
wavesim_library(isa base PkgConfig::YAML)
wavesim_library(sim isa Threads::Threads)
wavesim_library(lowering isa Threads::Threads)
wavesim_library(difftest lowering sim)
wavesim_library(cli difftest PkgConfig::CJSON)

# The lane loops are vectorised by the compiler. Files named *_avx2.c run only where the CPU can.
file(GLOB engine_sources CONFIGURE_DEPENDS sim/engine/*.c sim/group.c)
foreach(source ${engine_sources})
    if(NOT WAVESIM_SANITIZE AND CMAKE_BUILD_TYPE MATCHES "^Rel")
        set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS -O3 -fno-trapping-math)
    endif()
    if(source MATCHES "_avx2\\.c$" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
    endif()
endforeach()

add_executable(wavesim cli/main.c)
target_link_libraries(wavesim PRIVATE cli)
target_compile_definitions(cli PUBLIC WAVESIM_VERSION="${PROJECT_VERSION}")

file(GLOB parts CONFIGURE_DEPENDS cmake/*.cmake)
foreach(part ${parts})
    include(${part})
endforeach()
file(GLOB commands CONFIGURE_DEPENDS cli/commands/*.c)
list(TRANSFORM commands REPLACE ".*/|\\.c$" "")
list(JOIN commands _ command_count)
set_property(SOURCE cli/command.c PROPERTY COMPILE_DEFINITIONS COMMAND_COUNT=${command_count})

wavesim_embed(lowering front_library lowering/front/library.cl)

include(CTest)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
