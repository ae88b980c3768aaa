jloupe_unit_test(schema USES tool_import)
