add_custom_target(bench
    COMMAND ${PROJECT_SOURCE_DIR}/bench/speed.py --wavesim $<TARGET_FILE:wavesim>
    DEPENDS wavesim USES_TERMINAL)
