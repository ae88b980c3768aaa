jloupe_folder(common/options USES common_events)
