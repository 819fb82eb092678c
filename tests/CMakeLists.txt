# Three kinds of test, each found by its name:
#   test_*.c   a cmocka program
#   *.json     under a folder named cases: case files that must pass, on both lane paths
#   *.test     a shell transcript; see support/transcript.sh
# The commands on each page of the manual are a test too; see support/page.sh.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC cli PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")

file(GLOB_RECURSE programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source ${programs})
    string(REGEX REPLACE "/test_|/" "_" name ${source})
    string(REGEX REPLACE "\\.c$" "" name "test_${name}")
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${source} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

file(GLOB_RECURSE case_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.json)
list(FILTER case_files INCLUDE REGEX "/cases/")
foreach(file ${case_files})
    add_test(NAME ${file} COMMAND wavesim run ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    add_test(NAME ${file}:portable COMMAND wavesim run --fast ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set_tests_properties(${file}:portable PROPERTIES ENVIRONMENT WAVESIM_PORTABLE=1)
endforeach()

file(GLOB_RECURSE transcripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.test)
foreach(file ${transcripts})
    add_test(NAME ${file} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/support/transcript.sh
        $<TARGET_FILE:wavesim> ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set_tests_properties(${file} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/README.md
    ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/programs/*/README.md)
foreach(page ${pages})
    file(STRINGS ${PROJECT_SOURCE_DIR}/${page} blocks REGEX "^```sh$")
    if(blocks)
        add_test(NAME ${page} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/support/page.sh
            $<TARGET_FILE:wavesim> ${PROJECT_SOURCE_DIR}/${page})
        set_tests_properties(${page} PROPERTIES SKIP_RETURN_CODE 77)
    endif()
endforeach()
list(TRANSFORM pages PREPEND ${PROJECT_SOURCE_DIR}/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})

if(NOT reads_objects)
    set_tests_properties(compiler/objects.test docs/compilers.md PROPERTIES DISABLED ON)
endif()
