#pragma once

#include <string>
#include <string_view>

#include "tool/export/annotate/annotate_output.h"

namespace jloupe::tool {

// What the parts of annotate's text share. The texts that it makes are printable.
struct AnnotatePage {
  Annotation& annotation;
  SourceFinder& sources;
  const AnnotateLayout& layout;
  Output& out;

  [[nodiscard]] const Profile& profile() const { return annotation.profile(); }

  // A column for each event, and a space. All three are heatWidth() wide, apart from colour.
  [[nodiscard]] std::string heatHeading() const;
  [[nodiscard]] std::string heatColumns(const Heat& heat) const;
  [[nodiscard]] std::size_t heatWidth() const;

  // The characters that are left of a line, and never too few to show a name.
  [[nodiscard]] std::size_t roomAfter(std::size_t used) const;
  [[nodiscard]] std::string nameOf(MethodId method, std::size_t room) const;
  // Without its indentation. Empty if there is no source.
  [[nodiscard]] std::string sourceLine(MethodId method, std::int32_t line) const;

  // Without the spaces at its end.
  void writeLine(std::string line) const;
  void writeParagraph(std::string_view text) const;
};

std::string formatOffset(std::uint64_t offset, const Code& code);

void writeRegionListing(const AnnotatePage& page, const Region& region,
                        const RegionListing& listing);
void writeAnnotationTables(const AnnotatePage& page);

}  // namespace jloupe::tool
