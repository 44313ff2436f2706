package org.shardscope.app.schema.diagram;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.css.PseudoClass;
import javafx.scene.Group;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Region;
import javafx.scene.shape.Polygon;
import javafx.scene.shape.Polyline;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.schema.diagram.KeyspaceMap.Reach;
import org.shardscope.app.schema.diagram.KeyspaceMap.Relation;
import org.shardscope.app.schema.diagram.KeyspaceMap.TableGroup;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Widgets;

/**
 * The cards on one grid, with a box around each group. Lines keep to the gaps of the grid, so none crosses a card, and
 * those that lead to one table share a lane.
 */
final class DiagramView extends Pane {
    private static final double MARGIN = 42;
    private static final double LEGEND = 34;
    private static final double COLUMN_GAP = 46;
    private static final double BOX_PADDING = 9;
    private static final double BOX_TITLE = 28;
    private static final double LANE_ROOM = 28;
    private static final int LANES = 5;
    private static final double LANE = 4;
    /** With more tables, cards list only their keys. */
    private static final int FEW_TABLES = 16;

    private static final int MOST_LINES = 10;
    /** More lines are drawn faintly, but for those of the table under the pointer. */
    private static final int FEW_RELATIONS = 30;

    private static final PseudoClass LIT = PseudoClass.getPseudoClass("lit");

    private record Cell(int column, int row) {}

    private final Map<String, TableCard> cards = new LinkedHashMap<>();
    private final Map<String, Cell> cells = new HashMap<>();
    private final double cardWidth;
    /** Where each row of cards begins, and one more. */
    private final List<Double> rowTops = new ArrayList<>();

    DiagramView(KeyspaceMap map, Set<String> shown) {
        getStyleClass().add("diagram");
        getStylesheets().add(Look.resource(DiagramView.class, "diagram.css"));
        List<TableGroup> groups = map.groups(shown);
        Map<String, List<Relation>> byTable = map.relations().stream().collect(Collectors.groupingBy(Relation::table));
        groups.forEach(group -> group.tables()
                .forEach(table -> cards.put(
                        table,
                        new TableCard(
                                map,
                                table,
                                byTable.getOrDefault(table, List.of()),
                                shown.size() <= FEW_TABLES ? MOST_LINES : 0))));
        cardWidth = Math.clamp(
                cards.values().stream()
                        .mapToDouble(TableCard::wantedWidth)
                        .max()
                        .orElse(0),
                170,
                330);
        pack(groups, Math.max(4, (int) Math.ceil(Math.sqrt(shown.size()) * 0.85)));
        int columns = 1 + cells.values().stream().mapToInt(Cell::column).max().orElse(0);
        List<Label> titles = groups.stream().map(this::addBox).toList();
        List<Relation> drawn = map.relations().stream()
                .filter(relation -> shown.contains(relation.table()) && shown.contains(relation.parent()))
                .toList();
        Map<Relation, Node> lines = new LinkedHashMap<>();
        drawn.forEach(relation -> lines.put(relation, line(relation)));
        pseudoClassStateChanged(PseudoClass.getPseudoClass("crowded"), drawn.size() > FEW_RELATIONS);
        getChildren().addAll(lines.values());
        getChildren().addAll(titles);
        cards.forEach((table, card) -> addCard(table, card, lines));
        getChildren()
                .add(legend(
                        map.relations(),
                        shown.stream().anyMatch(table -> !map.shardingKey(table).isEmpty())));
        setPrefSize(Math.max(760, left(columns) - COLUMN_GAP + MARGIN), rowTops.getLast() - BOX_TITLE);
        setMinSize(USE_PREF_SIZE, USE_PREF_SIZE);
    }

    /** Gives each group the first free rectangle of cells. */
    private void pack(List<TableGroup> groups, int columns) {
        BitSet taken = new BitSet();
        for (TableGroup group : groups) {
            int count = group.tables().size();
            int rows = Math.ceilDiv(
                    count, Math.min(columns, count <= 2 ? count : (int) Math.ceil(Math.sqrt(count * 1.3))));
            int width = Math.ceilDiv(count, rows);
            int first = IntStream.iterate(0, at -> at + 1)
                    .filter(at -> at % columns + width <= columns
                            && IntStream.range(0, rows)
                                    .allMatch(row -> taken.get(at + row * columns, at + row * columns + width)
                                            .isEmpty()))
                    .findFirst()
                    .orElseThrow();
            IntStream.range(0, rows).forEach(row -> taken.set(first + row * columns, first + row * columns + width));
            for (int i = 0; i < count; i++) {
                cells.put(group.tables().get(i), new Cell(first % columns + i % width, first / columns + i / width));
            }
        }
        rowTops.add(LEGEND + BOX_TITLE + 8);
        for (int row = 0; row < Math.ceilDiv(taken.length(), columns); row++) {
            int current = row;
            double tallest = cards.keySet().stream()
                    .filter(table -> cell(table).row() == current)
                    .mapToDouble(table -> card(table).wantedHeight())
                    .max()
                    .orElse(0);
            rowTops.add(rowTops.getLast() + tallest + BOX_PADDING + LANE_ROOM + BOX_TITLE);
        }
    }

    private Cell cell(String table) {
        return requireNonNull(cells.get(table));
    }

    private TableCard card(String table) {
        return requireNonNull(cards.get(table));
    }

    private double left(int column) {
        return MARGIN + column * (cardWidth + COLUMN_GAP);
    }

    /** Returns its title, which goes over the lines. */
    private Label addBox(TableGroup group) {
        Cell first = cell(group.tables().getFirst());
        int lastColumn = group.tables().stream()
                .mapToInt(table -> cell(table).column())
                .max()
                .orElseThrow();
        double bottom = group.tables().stream()
                .mapToDouble(
                        table -> rowTops.get(cell(table).row()) + card(table).wantedHeight())
                .max()
                .orElseThrow();
        double top = rowTops.get(first.row()) - BOX_TITLE;
        Region box = new Region();
        box.getStyleClass().add("table-group");
        box.relocate(left(first.column()) - BOX_PADDING, top);
        box.setPrefSize(left(lastColumn) + cardWidth + BOX_PADDING - box.getLayoutX(), bottom + BOX_PADDING - top);
        getChildren().add(box);
        Label title = Widgets.wholeOnHover(Widgets.label(group.title(), "table-group-title"));
        title.relocate(left(first.column()), top + 6);
        title.setMaxWidth(box.getPrefWidth() - 2 * BOX_PADDING);
        return title;
    }

    private void addCard(String table, TableCard card, Map<Relation, Node> lines) {
        card.relocate(left(cell(table).column()), rowTops.get(cell(table).row()));
        card.setPrefSize(cardWidth, card.wantedHeight());

        Runnable light = () -> lines.forEach((relation, line) -> line.pseudoClassStateChanged(
                LIT,
                Stream.of(card(relation.table()), card(relation.parent()))
                        .anyMatch(end -> end.isHover() || end.isFocusVisible())));
        card.hoverProperty().subscribe(light);
        card.focusVisibleProperty().subscribe(light);
        getChildren().add(card);
    }

    private Node line(Relation relation) {
        Cell from = cell(relation.table());
        Cell to = cell(relation.parent());
        double lane = ((to.row() * 2 + to.column()) % LANES - LANES / 2) * LANE;
        // A gap has the number of the column to its right.
        int leaving = to.column() > from.column() ? from.column() + 1 : from.column();
        int arriving = from.column() > to.column() ? to.column() + 1 : to.column();
        double startY = rowTops.get(from.row())
                + card(relation.table()).heightOf(relation.columns().getFirst());
        double endX = left(to.column()) + (arriving > to.column() ? cardWidth : 0);
        double endY = rowTops.get(to.row()) + TableCard.HEAD / 2;
        double firstGap = left(leaving) - COLUMN_GAP / 2 + lane;
        double lastGap = left(arriving) - COLUMN_GAP / 2 + lane;
        Polyline path =
                new Polyline(left(from.column()) + (leaving > from.column() ? cardWidth : 0), startY, firstGap, startY);
        if (leaving != arriving) {
            double channel = rowTops.get(from.row() > to.row() ? to.row() + 1 : Math.max(to.row(), from.row() + 1))
                    - BOX_TITLE
                    - LANE_ROOM / 2
                    + lane;
            path.getPoints().addAll(firstGap, channel, lastGap, channel);
        }
        path.getPoints().addAll(lastGap, endY, endX, endY);
        double back = endX + Math.copySign(7, lastGap - endX);
        return styled(
                relation.reach(),
                relation.declared(),
                path,
                new Polygon(endX, endY, back, endY - 3.5, back, endY + 3.5));
    }

    private static Node styled(Reach reach, boolean declared, Polyline path, Node... more) {
        path.getStyleClass().add(declared ? "declared" : "guessed");
        Group line = new Group(path);
        line.getChildren().addAll(more);
        line.getStyleClass().addAll("relation", styleOf(reach));
        line.setMouseTransparent(true);
        return line;
    }

    static String styleOf(Reach reach) {
        return "reach-" + reach.name().toLowerCase(Locale.ROOT);
    }

    private static Node legend(List<Relation> relations, boolean sharded) {
        HBox legend = new HBox();
        legend.getStyleClass().add("diagram-legend");
        legend.relocate(MARGIN - BOX_PADDING, 10);
        BiConsumer<String, Node> add = (text, sign) -> legend.getChildren().add(new Label(text, sign));
        if (sharded) {
            FontIcon mark = new FontIcon(Feather.HASH);
            mark.getStyleClass().add("sharding-key");
            add.accept("Sharding key", mark);
        }
        add.accept("Primary key", new FontIcon(Feather.KEY));
        for (Reach reach : Reach.values()) {
            if (relations.stream().anyMatch(relation -> relation.reach() == reach)) {
                add.accept(
                        switch (reach) {
                            case LOCAL -> sharded ? "Within a shard" : "Relation";
                            case CROSSING -> "⇒ Across shards";
                            case LOOKUP -> "Lookup vindex";
                        },
                        styled(reach, true, new Polyline(0, 0, 22, 0)));
            }
        }
        if (relations.stream().anyMatch(relation -> !relation.declared())) {
            add.accept("Guessed from the name", styled(Reach.LOCAL, false, new Polyline(0, 0, 22, 0)));
        }
        return legend;
    }
}
