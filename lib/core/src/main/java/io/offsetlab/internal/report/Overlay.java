package io.offsetlab.internal.report;

import io.offsetlab.Fate;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Polygon;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.Shape;
import java.awt.geom.Line2D;
import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.internal.chartpart.Annotation;

/** What is drawn over a time chart's lines: shaded spans, marked moments, and their labels. */
final class Overlay extends Annotation {
  private static final int LINE = 18;
  private static final int SMALL_TEXT = 11;
  private static final int PAD = 4;
  private static final int MOST_MARKS = 14;

  private record Mark(double time, String label, boolean fault) {}

  private record Caption(double time, double value, String text) {}

  private record Jump(double time, double from, double to, String label) {}

  /** A stretch of time and of values. */
  record Area(double from, double to, double bottom, double top) {}

  private record Box(Area area, Color colour, String label, boolean isFate) {}

  private final List<Box> boxes = new ArrayList<>();
  private final List<Box> spans = new ArrayList<>();
  private final List<Mark> marks = new ArrayList<>();
  private final List<Area> waits = new ArrayList<>();
  private final List<Jump> jumps = new ArrayList<>();
  private final List<Caption> lanes = new ArrayList<>();
  private final List<Caption> remarks = new ArrayList<>();
  private final XYChart lines;
  private final double left;
  private final double right;
  private final double bottom;
  private final double top;

  Overlay(XYChart lines, double left, double right, double bottom, double top) {
    super(false);
    this.lines = lines;
    this.left = left;
    this.right = right;
    this.bottom = bottom;
    this.top = top;
  }

  /** Shades a band of offsets from a time on; an empty label draws none. */
  void span(double since, double from, double to, Fate fate, String label) {
    if (to > bottom && from < top) {
      spans.add(new Box(new Area(since, right, from, to), Charts.colour(fate), label, true));
    }
  }

  /** Fills an area, and writes the label into it if there is room. */
  void box(Area area, Color colour, String label) {
    add(new Box(area, colour, label, false));
  }

  /** Fills an area with the colour of a fate, and labels it however small it is. */
  void box(Area area, Fate fate, String label) {
    add(new Box(area, Charts.colour(fate), label, true));
  }

  private void add(Box box) {
    Area area = box.area();
    if (area.to() > left && area.from() < right && area.top() > bottom && area.bottom() < top) {
      boxes.add(box);
    }
  }

  private Rectangle onScreen(Area area) {
    int x = getXAxisScreenValue(Math.max(left, area.from()));
    int y = getYAxisScreenValue(Math.min(top, area.top()));
    return new Rectangle(
        x,
        y,
        Math.max(2, getXAxisScreenValue(Math.min(right, area.to())) - x),
        Math.max(2, getYAxisScreenValue(Math.max(bottom, area.bottom())) - y));
  }

  void mark(double time, String label, boolean fault) {
    if (time >= left && time <= right && marks.size() < MOST_MARKS) {
      marks.add(new Mark(time, Charts.shortened(label, 34), fault));
    }
  }

  /** Greys out a stretch of time that is not to scale. */
  void shortened(double from, double to, String label) {
    waits.add(new Area(from, to, bottom, top));
    remark((from + to) / 2, bottom, label);
  }

  /** Gives a vertical line of the chart an arrowhead and a label. */
  void jump(double time, double from, double to, String label) {
    jumps.add(new Jump(time, from, to, label));
  }

  /** Rules off a lane that ends at {@code value}, and names it. */
  void lane(double value, String name) {
    lanes.add(new Caption(left, value, name));
  }

  /** Writes a remark just above {@code value}, as near to a time as it fits. */
  void remark(double time, double value, String text) {
    remarks.add(new Caption(time, value, text));
  }

  @Override
  public void paint(Graphics2D g) {
    g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    Rectangle plot = onScreen(new Area(left, right, bottom, top));
    waits.forEach(wait -> paint(g, wait, Charts.GREY));
    boxes.forEach(box -> paint(g, box.area(), box.colour()));
    for (Box span : spans) {
      Rectangle at = onScreen(span.area());
      g.setColor(Charts.pale(span.colour()));
      g.fillRect(at.x, at.y, at.width, Math.max(3, at.height));
    }
    for (Mark mark : marks) {
      int x = getXAxisScreenValue(mark.time());
      g.setColor(mark.fault() ? Charts.INK : Color.GRAY);
      g.setStroke(mark.fault() ? Charts.solid(1.5f) : Charts.dashed(1.2f, 3, 3));
      g.drawLine(x, plot.y, x, plot.y + plot.height);
    }
    g.setColor(Charts.INK);
    jumps.forEach(jump -> g.fill(arrowhead(jump)));

    // Those with the least choice of place come first.
    LabelPlacer placer = placer(plot);
    g.setFont(Charts.TEXT);
    lanes.forEach(lane -> nameLane(g, placer, plot, lane));
    marks.forEach(mark -> nameMark(g, placer, plot, mark));
    g.setFont(Charts.BOLD);
    fates().filter(box -> !box.label().isEmpty()).forEach(box -> nameFate(g, placer, box));
    g.setFont(Charts.TEXT);
    jumps.forEach(jump -> nameJump(g, placer, jump));
    for (Caption remark : remarks) {
      Rectangle wish = sized(g, remark.text());
      wish.setLocation(
          getXAxisScreenValue(remark.time()) - wish.width / 2,
          getYAxisScreenValue(remark.value()) - LINE - 2);
      write(g, remark.text(), placer.near(wish, wish));
    }
    g.setFont(Charts.TEXT.deriveFont((float) SMALL_TEXT));
    boxes.stream()
        .filter(box -> !box.isFate() && !box.label().isEmpty())
        .forEach(box -> writeInside(g, placer, box));
  }

  private void paint(Graphics2D g, Area area, Color colour) {
    Rectangle at = onScreen(area);
    g.setColor(Charts.pale(colour));
    g.fill(at);
    g.setStroke(Charts.solid(0.6f));
    g.setColor(colour);
    g.draw(at);
  }

  private Polygon arrowhead(Jump jump) {
    int x = getXAxisScreenValue(jump.time());
    int tip = getYAxisScreenValue(jump.to());
    int base = tip + (jump.to() > jump.from() ? 10 : -10);
    return new Polygon(new int[] {x - 5, x, x + 5}, new int[] {base, tip, base}, 3);
  }

  private Stream<Box> fates() {
    return Stream.concat(boxes.stream(), spans.stream()).filter(Box::isFate);
  }

  private LabelPlacer placer(Rectangle plot) {
    List<Shape> strokes = new ArrayList<>();
    for (XYSeries series : lines.getSeriesMap().values()) {
      double[] xs = series.getXData();
      double[] ys = series.getYData();
      for (int i = 1; i < xs.length; i++) {
        strokes.add(
            new Line2D.Double(
                getXAxisScreenValue(xs[i - 1]),
                getYAxisScreenValue(ys[i - 1]),
                getXAxisScreenValue(xs[i]),
                getYAxisScreenValue(ys[i])));
      }
    }
    List<Shape> areas = new ArrayList<>(jumps.stream().map(this::arrowhead).toList());
    List<Rectangle> bands = new ArrayList<>();
    for (Box box : Stream.concat(boxes.stream(), spans.stream()).toList()) {
      Rectangle at = onScreen(box.area());
      if (box.isFate() && at.height >= LINE + 2 * PAD) {
        bands.add(at);
      } else {
        areas.add(at);
      }
    }
    int[] marked = marks.stream().mapToInt(mark -> getXAxisScreenValue(mark.time())).toArray();
    return new LabelPlacer(plot, strokes, areas, bands, marked);
  }

  private void nameLane(Graphics2D g, LabelPlacer placer, Rectangle plot, Caption lane) {
    int y = getYAxisScreenValue(lane.value());
    Rectangle wish = sized(g, lane.text());
    wish.setLocation(plot.x, y + 2);
    write(g, lane.text(), placer.inColumns(wish, wish, plot.x));
    g.setColor(Charts.GREY);
    g.setStroke(Charts.solid(1));
    g.drawLine(plot.x, y, plot.x + plot.width, y);
  }

  private void nameMark(Graphics2D g, LabelPlacer placer, Rectangle plot, Mark mark) {
    g.setFont(mark.fault() ? Charts.BOLD : Charts.TEXT);
    Rectangle wish = sized(g, mark.label());
    int x = getXAxisScreenValue(mark.time());
    int onTheLeft = x - wish.width - 1;
    // A fault is named to the left of its line, as the restart follows it closely on the right.
    wish.setLocation(mark.fault() ? onTheLeft : x + 2, plot.y);
    Rectangle strip = new Rectangle(plot.x, plot.y, plot.width, 3 * LINE);
    write(g, mark.label(), placer.inColumns(strip, wish, onTheLeft, x + 2));
  }

  private void nameJump(Graphics2D g, LabelPlacer placer, Jump jump) {
    Rectangle wish = sized(g, jump.label());
    int x = getXAxisScreenValue(jump.time());
    wish.setLocation(
        x - wish.width - PAD, getYAxisScreenValue((jump.from() + jump.to()) / 2) - LINE / 2);
    Rectangle beside = new Rectangle(wish.x, wish.y, 2 * (wish.width + PAD), LINE);
    write(g, jump.label(), placer.near(beside, wish));
  }

  /** A label that does not touch its area is joined to it by a line. */
  private void nameFate(Graphics2D g, LabelPlacer placer, Box box) {
    Rectangle area = onScreen(box.area());
    Rectangle wish = sized(g, box.label());
    wish.setLocation(area.x + (area.width - wish.width) / 2, area.y + (area.height - LINE) / 2);
    Rectangle at = placer.near(area, wish);
    g.setColor(box.colour());
    g.setStroke(Charts.solid(1.5f));
    area.grow(1, 1);
    if (!at.intersects(area)) {
      Point2D end = nearest(area, new Point2D.Double(at.getCenterX(), at.getCenterY()));
      g.draw(new Line2D.Double(nearest(at, end), end));
    }
    write(g, box.label(), at);
    g.setColor(box.colour());
    g.draw(at);
  }

  private static Point2D nearest(Rectangle area, Point2D point) {
    return new Point2D.Double(
        Math.max(area.x, Math.min(area.getMaxX(), point.getX())),
        Math.max(area.y, Math.min(area.getMaxY(), point.getY())));
  }

  private void writeInside(Graphics2D g, LabelPlacer placer, Box box) {
    Rectangle area = onScreen(box.area());
    int width = sized(g, box.label()).width;
    int y = area.y + Math.max(0, Math.min(2, (area.height - SMALL_TEXT) / 2));
    g.setColor(Charts.INK);
    placer
        .inside(area, new Rectangle(area.x + (area.width - width) / 2, y, width, SMALL_TEXT))
        .ifPresent(at -> g.drawString(box.label(), at.x + PAD, at.y + SMALL_TEXT - 1));
  }

  private static Rectangle sized(Graphics2D g, String label) {
    return new Rectangle(g.getFontMetrics().stringWidth(label) + 2 * PAD, LINE);
  }

  private static void write(Graphics2D g, String text, Rectangle at) {
    g.setColor(new Color(255, 255, 255, 230));
    g.fill(at);
    g.setColor(Charts.INK);
    g.drawString(text, at.x + PAD, at.y + LINE - 4);
  }
}
