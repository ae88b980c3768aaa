jloupe_unit_test(common/options USES common_options)
target_compile_definitions(common_options_test PRIVATE DOCS="${PROJECT_SOURCE_DIR}/docs/reference")
