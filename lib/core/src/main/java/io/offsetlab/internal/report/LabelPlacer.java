package io.offsetlab.internal.report;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Point;
import java.awt.Rectangle;
import java.awt.Shape;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds each label of a chart a place that hides no data and no other label. All in pixels. */
final class LabelPlacer {
  private static final int STEP = 2;

  // What a place costs, in pixels of distance from what the label is about.
  private static final double ON_A_LABEL = 1e7;
  private static final double ON_DATA = 1e4;
  private static final double ON_A_MARK = 30;
  private static final double ON_ANOTHER_BAND = 60;
  private static final double FOR_EACH_PIXEL_FROM_THE_WISH = 0.1;

  private final Rectangle plot;
  private final Pixels lines;
  private final Pixels data;
  private final List<Rectangle> bands;
  private final int[] marks;
  private final List<Rectangle> labels = new ArrayList<>();

  /**
   * @param areas those that a label must not cover
   * @param bands those that are large enough to carry a label
   * @param marks where vertical lines cross the whole plot
   */
  LabelPlacer(
      Rectangle plot, List<Shape> lines, List<Shape> areas, List<Rectangle> bands, int[] marks) {
    this.plot = plot;
    BufferedImage image =
        new BufferedImage(plot.x + plot.width, plot.y + plot.height, BufferedImage.TYPE_BYTE_GRAY);
    Graphics2D g = image.createGraphics();
    g.setColor(Color.WHITE);
    g.setStroke(Charts.solid(7));
    lines.forEach(g::draw);
    this.lines = new Pixels(image);
    g.setStroke(Charts.solid(4));
    for (Shape area : areas) {
      g.fill(area);
      g.draw(area);
    }
    this.data = new Pixels(image);
    g.dispose();
    this.bands = bands;
    this.marks = marks;
  }

  /** Within the area that the label is about if there is room, and otherwise close to it. */
  Rectangle near(Rectangle about, Rectangle wish) {
    return inColumns(about, wish, steps(plot.x, plot.x + plot.width - wish.width));
  }

  /** The same, with the label's left edge at one of these places. */
  Rectangle inColumns(Rectangle about, Rectangle wish, int... columns) {
    Rectangle best = wish;
    double least = Double.MAX_VALUE;
    Rectangle at = new Rectangle(wish);
    for (int y : steps(plot.y, plot.y + plot.height - wish.height)) {
      for (int x : columns) {
        at.setLocation(x, y);
        double cost = distance(at, about, wish);
        cost += cost < least ? harm(at, about) : 0;
        if (cost < least && plot.contains(at)) {
          least = cost;
          best = new Rectangle(at);
        }
      }
    }
    Rectangle withMargin = new Rectangle(best);
    withMargin.grow(1, 2);
    labels.add(withMargin);
    return best;
  }

  /** For text that belongs in a box or nowhere. */
  Optional<Rectangle> inside(Rectangle box, Rectangle wish) {
    Rectangle best = null;
    double least = Double.MAX_VALUE;
    for (int y : steps(wish.y, box.y + box.height - wish.height)) {
      for (int x : steps(box.x, box.x + box.width - wish.width)) {
        Rectangle at = new Rectangle(new Point(x, y), wish.getSize());
        double cost = distance(at, box, wish) + ON_A_MARK * marksUnder(at);
        if (cost < least && lines.under(at) == 0 && labels.stream().noneMatch(at::intersects)) {
          least = cost;
          best = at;
        }
      }
    }
    Optional<Rectangle> found = Optional.ofNullable(best);
    found.ifPresent(labels::add);
    return found;
  }

  private static int[] steps(int first, int last) {
    return IntStream.iterate(first, at -> at <= last, at -> at + STEP).toArray();
  }

  private static double distance(Rectangle at, Rectangle about, Rectangle wish) {
    double across = Math.max(0, Math.max(about.x - at.x, at.getMaxX() - about.getMaxX()));
    double up = Math.max(0, Math.max(about.y - at.y, at.getMaxY() - about.getMaxY()));
    // A label that is too high or too low seems to be about other offsets.
    return across
        + 2 * up
        + FOR_EACH_PIXEL_FROM_THE_WISH * (Math.abs(at.x - wish.x) + Math.abs(at.y - wish.y));
  }

  private double harm(Rectangle at, Rectangle about) {
    double cost = ON_DATA * data.under(at) + ON_A_MARK * marksUnder(at);
    for (Rectangle label : labels) {
      cost += label.intersects(at) ? ON_A_LABEL : 0;
    }
    for (Rectangle band : bands) {
      cost += band.intersects(at) && !band.equals(about) ? ON_ANOTHER_BAND : 0;
    }
    return cost;
  }

  private int marksUnder(Rectangle at) {
    int count = 0;
    for (int x : marks) {
      count += x >= at.x && x <= at.x + at.width ? 1 : 0;
    }
    return count;
  }

  /** Counts the painted pixels in any rectangle at once, from a summed-area table. */
  private static final class Pixels {
    private final int[][] sums;

    Pixels(BufferedImage image) {
      int[] row = new int[image.getWidth()];
      sums = new int[image.getHeight() + 1][row.length + 1];
      for (int y = 0; y < image.getHeight(); y++) {
        image.getRaster().getSamples(0, y, row.length, 1, 0, row);
        for (int x = 0; x < row.length; x++) {
          sums[y + 1][x + 1] =
              Integer.signum(row[x]) + sums[y][x + 1] + sums[y + 1][x] - sums[y][x];
        }
      }
    }

    int under(Rectangle at) {
      int right = at.x + at.width;
      int bottom = at.y + at.height;
      return upTo(right, bottom) - upTo(at.x, bottom) - upTo(right, at.y) + upTo(at.x, at.y);
    }

    private int upTo(int x, int y) {
      int[] row = sums[Math.max(0, Math.min(y, sums.length - 1))];
      return row[Math.max(0, Math.min(x, row.length - 1))];
    }
  }
}
