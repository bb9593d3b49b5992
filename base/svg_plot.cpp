#include "base/svg_plot.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <glm/common.hpp>

namespace spillway {
namespace {

constexpr glm::dvec2 kCell = {480, 330};
constexpr glm::dvec2 kCorner = {70, 280};  // of the axes, within a cell
constexpr glm::dvec2 kSize = {390, -245};
constexpr std::array kColours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"};

std::string label(glm::dvec2 at, std::string_view words, const char* style) {
  std::string escaped;
  for (const char letter : words)
    escaped +=
        letter == '&' || letter == '<' ? fmt::format("&#{:d};", letter) : std::string(1, letter);
  return fmt::format("<text x='{:.0f}' y='{:.0f}' {}>{}</text>\n", at.x, at.y, style, escaped);
}

// One, two or five times a power of ten, for about five ticks.
double tick_step(double span) {
  const double power = std::pow(10.0, std::floor(std::log10(span / 4)));
  const double ratio = span / 4 / power;
  return power * (ratio > 3.5 ? 5 : std::floor(std::min(ratio + 0.5, 2.0)));
}

class Axes {
 public:
  explicit Axes(const Plot& plot) {
    for (const Comparison& curve : plot.curves) {
      for (const auto* points : {&curve.ours, &curve.reference}) {
        for (const glm::dvec2 point : *points) {
          if (!std::isfinite(point.x + point.y)) continue;
          low_ = glm::min(low_, point);
          high_ = glm::max(high_, point);
        }
      }
    }
    high_ = glm::max(high_, low_ + 1e-30);
    high_.y += 0.04 * (high_.y - low_.y);
  }

  [[nodiscard]] glm::dvec2 place(glm::dvec2 point) const {
    return kCorner + kSize * (point - low_) / (high_ - low_);
  }

  [[nodiscard]] std::string grid() const {
    std::string svg;
    for (const int axis : {0, 1}) {
      const double step = tick_step(high_[axis] - low_[axis]);
      for (auto tick = std::lround(std::ceil(low_[axis] / step));
           static_cast<double>(tick) * step <= high_[axis] * (1 + 1e-9); ++tick) {
        glm::dvec2 from = low_;
        glm::dvec2 to = high_;
        from[axis] = to[axis] = static_cast<double>(tick) * step;
        svg += fmt::format("<path d='M{:.0f} {:.0f}L{:.0f} {:.0f}' stroke='#ddd'/>", place(from).x,
                           place(from).y, place(to).x, place(to).y);
        svg += label(place(from) + (axis == 0 ? glm::dvec2(0, 16) : glm::dvec2(-5, 4)),
                     fmt::format("{:g}", from[axis]),
                     axis == 0 ? "text-anchor='middle'" : "text-anchor='end'");
      }
    }
    return svg;
  }

 private:
  glm::dvec2 low_{0};  // the axes always include zero
  glm::dvec2 high_{0};
};

std::string draw(const Plot& plot) {
  const Axes axes(plot);
  std::string svg =
      axes.grid() + label({kCorner.x, 14}, plot.title, "font-weight='bold'") +
      label({kCorner.x + kSize.x / 2, kCorner.y + 34}, plot.x_label, "text-anchor='middle'") +
      label({-(kCorner.y + kSize.y / 2), 14}, plot.y_label,
            "text-anchor='middle' transform='rotate(-90)'");
  glm::dvec2 legend(kCorner.x, 29);
  for (std::size_t k = 0; k < plot.curves.size(); ++k) {
    const Comparison& curve = plot.curves[k];
    const char* colour = kColours.at(k % kColours.size());
    const auto path = [&](const std::vector<glm::dvec2>& points, const char* form) {
      std::string text;
      for (const glm::dvec2 point : points) {
        if (std::isfinite(point.x + point.y))
          text += fmt::format(fmt::runtime(form), axes.place(point).x, axes.place(point).y);
      }
      return text;
    };
    svg += fmt::format(
        "<path d='{}' stroke='{}' stroke-width='{}' stroke-linecap='round' opacity='0.6'/>\n",
        path(curve.reference, "M{:.1f} {:.1f}h.1"), plot.curves.size() == 1 ? "#000" : colour,
        curve.reference.size() > 100 ? 2 : 6);
    svg += fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='1.5'/>\n",
                       path(curve.ours, "{:.1f},{:.1f} "), colour);
    svg += label(legend, curve.label, fmt::format("fill='{}'", colour).c_str());
    legend.x += 6.0 * static_cast<double>(curve.label.size()) + 14;
  }
  return svg;
}

}  // namespace

std::string svg_of(const std::vector<Plot>& plots, const std::string& caption) {
  const std::size_t rows = (plots.size() + 1) / 2;
  const glm::dvec2 size = kCell * glm::dvec2(2, rows) + glm::dvec2(0, 24);
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' font-family='sans-serif' "
      "font-size='12'>\n"
      "<rect width='{0}' height='{1}' fill='#fff'/>\n",
      size.x, size.y);
  for (std::size_t k = 0; k < plots.size(); ++k) {
    const glm::dvec2 corner = kCell * glm::dvec2(glm::ivec2(k % 2, k / 2));
    svg += fmt::format("<g transform='translate({} {})'>\n{}</g>\n", corner.x, corner.y,
                       draw(plots[k]));
  }
  return svg + label({10, size.y - 8}, caption, "fill='#555'") + "</svg>\n";
}

}  // namespace spillway
