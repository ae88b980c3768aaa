# A script. Writes OUTPUT, a C++ file, from main.js and main.css in the current folder.
file(READ main.js script)
file(READ main.css style)
file(WRITE ${OUTPUT} "#include \"tool/export/html/viewer_bundle.h\"
using namespace std::literals;
const std::string_view jloupe::tool::html::kViewerScript = R\"bundle(${script})bundle\"sv;
const std::string_view jloupe::tool::html::kViewerStyle = R\"bundle(${style})bundle\"sv;
")
