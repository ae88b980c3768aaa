#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tool/analysis/code/annotation.h"
#include "tool/code/source_finder.h"
#include "tool/export/output.h"

namespace jloupe::tool {

enum class Arrows : std::uint8_t {
  None,
  Inside,  // For jumps within a listing.
  All,     // Also for those to other parts of the same code.
};

struct AnnotateLayout {
  std::optional<std::size_t> top;   // Rows of a table, and regions. 0 for all.
  std::optional<double> hot_share;  // Of a region that is listed, from 0 to 1.
  bool hides_assembly = false;
  // Only for text:
  Arrows arrows = Arrows::Inside;
  bool shows_counts = false;
  bool shows_bytes = false;
  bool is_unicode = false;
  std::size_t width = 100;
};

void writeAnnotationText(Annotation& annotation, SourceFinder& sources,
                         const AnnotateLayout& layout, Output& out);
void writeAnnotationJson(Annotation& annotation, SourceFinder& sources,
                         const AnnotateLayout& layout, Output& out);

}  // namespace jloupe::tool
