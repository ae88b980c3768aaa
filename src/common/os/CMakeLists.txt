jloupe_folder(common/os)
