jloupe_unit_test(common/jfr USES common_events)
target_compile_definitions(common_jfr_test PRIVATE DOCS="${PROJECT_SOURCE_DIR}/docs/reference")
