package org.shardscope.app.workbench.plan.draw;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.client.plan.Actuals;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.client.topology.Topology;

/** How every view words and marks an operator. One that is not known here gets a plain icon and its own properties. */
public final class OperatorLook {
    /** The first only serves to fetch column types, and the second is advice. */
    private static final Set<String> NOT_LISTED = Set.of("FieldQuery", "VitessWouldRefuse", "VitessMayDiffer");

    /** What says most about an operator, the best first. */
    private static final List<String> TELLING = List.of(
            "Reason",
            "Vindex",
            "VindexValues",
            "Predicate",
            "JoinVars",
            "GroupBy",
            "Aggregates",
            "OrderBy",
            "Count",
            "Expressions",
            "PulloutVars",
            "table_name",
            "sort_key",
            "detail",
            "message");

    private static final int SHOWN_CHARS = 600;
    private static final int SHOWN_SHARDS = 4;

    private OperatorLook() {}

    public static HBox heading(PlanNode node) {
        Label name = Widgets.label(node.operator(), "strong");
        name.setMnemonicParsing(false);
        HBox heading = new HBox(new FontIcon(icon(node)), name);
        heading.getStyleClass().add("plan-heading");
        if (!node.variant().isEmpty() && !node.variant().equals(node.operator())) {
            Label badge = Widgets.badge(node.variant(), tone(node));
            if (!meaning(node).isEmpty()) {
                badge.setTooltip(new Tooltip(meaning(node)));
            }
            heading.getChildren().add(badge);
        }
        return heading;
    }

    public static List<String> propertyNames(PlanNode node) {
        return node.properties().keySet().stream()
                .filter(name -> !NOT_LISTED.contains(name))
                .toList();
    }

    public static String shortened(String text) {
        return text.length() > SHOWN_CHARS ? text.substring(0, SHOWN_CHARS) + "…" : text;
    }

    static String oneLine(String text) {
        return Placeholders.withoutTypes(shortened(text)).replaceAll("\\s+", " ");
    }

    /** The one property to show where there is no room for all. */
    static String gist(PlanNode node) {
        if (node.properties().containsKey("table_name")) {
            String rows = node.property("rows") + node.property("rows_examined_per_scan");
            return node.property("table_name")
                    + (node.property("key").isEmpty() ? "" : " by " + node.property("key"))
                    + (rows.isEmpty() ? "" : ", rows expected: " + rows);
        }
        if (node.properties().containsKey("Vindex")) {
            return oneLine("Vindex " + node.property("Vindex") + " of " + node.property("Values"));
        }
        return Stream.concat(
                        TELLING.stream(), node.target().isPresent() ? Stream.empty() : propertyNames(node).stream())
                .filter(name -> node.properties().containsKey(name) && !name.equals("Query"))
                .findFirst()
                .map(name -> oneLine((name.equals("detail") ? "" : name + " ") + node.property(name)))
                .orElse("");
    }

    /** Empty for an operator that works in the gateway. */
    static String reach(PlanNode node, Topology topology) {
        return node.target()
                .filter(_ -> !node.sql().isEmpty())
                .map(target -> node.shards(topology)
                        .map(shards -> reach(shards, target.keyspace(), topology))
                        .orElse(
                                node.variant().matches("Reference|DBA")
                                        ? "Any one shard of " + target.keyspace()
                                        : "Shards of " + target.keyspace() + " chosen as it runs"))
                .orElse("");
    }

    private static String reach(List<String> shards, String keyspace, Topology topology) {
        if (shards.isEmpty()) {
            return "No shard";
        }
        String count = topology.keyspace(keyspace)
                .map(found -> shards.size() + " of "
                        + Words.count(found.servingShards().size(), "shard"))
                .orElse(Words.count(shards.size(), "shard"));
        return count + " in " + keyspace + (shards.size() > SHOWN_SHARDS ? "" : ":  " + String.join("  ", shards));
    }

    static String work(Actuals actuals) {
        List<String> parts = new ArrayList<>(List.of(Words.count(actuals.rows(), "row")));
        if (actuals.calls() > 1) {
            parts.add(Words.count(actuals.calls(), "call"));
        }
        if (actuals.shardQueries() > 0) {
            parts.add(Words.number((double) actuals.shardQueries(), 0)
                    + (actuals.shardQueries() == 1 ? " query" : " queries"));
        }
        actuals.ownTime().ifPresent(time -> parts.add(Words.elapsed(time)));
        return String.join(" · ", parts);
    }

    static String meaning(PlanNode node) {
        if (node.target().isEmpty()) {
            return switch (node.variant()) {
                case "Join", "LeftJoin" -> "The gateway joins the rows of its two inputs.";
                case "HashJoin", "HashLeftJoin" -> "The gateway holds one input in memory and matches the other to it.";
                case "Memory" -> "The gateway sorts the rows itself.";
                case "Ordered" -> "The gateway merges groups that arrive in order.";
                case "Scalar" -> "The gateway merges all rows into one.";
                case "ALL" -> "Every row of the table is read.";
                default -> "";
            };
        }
        return switch (node.variant()) {
            case "Scatter" -> "Goes to every shard.";
            case "EqualUnique" -> "One value of a unique vindex chooses one shard.";
            case "Equal" -> "One value of a vindex chooses the shards that hold it.";
            case "IN", "MultiEqual" -> "Each of several values chooses its shard.";
            case "Between", "SubShard" -> "A range of keyspace ids chooses the shards.";
            case "Unsharded" -> "The keyspace has one shard.";
            case "Reference" -> "Every shard has these rows, so any one answers.";
            case "None" -> "No row can match.";
            case "ByDestination" -> "Goes to the shards that the lookup names.";
            default -> "";
        };
    }

    private static Tone tone(PlanNode node) {
        return switch (node.variant()) {
            case "Scatter", "ALL" -> Tone.WARNING;
            case "EqualUnique", "Unsharded", "Reference", "const", "eq_ref" -> Tone.SUCCESS;
            default -> Tone.NEUTRAL;
        };
    }

    private static Ikon icon(PlanNode node) {
        return switch (node.operator()) {
            case "VindexLookup" -> Feather.SEARCH;
            case "Join", "SemiJoin", "Nested loop" -> Feather.GIT_MERGE;
            case "Sort", "Filesort", "Ordering" -> Feather.BAR_CHART;
            case "Aggregate", "Distinct", "Grouping" -> Feather.LAYERS;
            case "Limit" -> Feather.SCISSORS;
            case "Filter" -> Feather.FILTER;
            case "Projection", "SimpleProjection" -> Feather.COLUMNS;
            case "Gather" -> Feather.INBOX;
            case "Table", "ColumnStore" -> Feather.GRID;
            default -> node.target().isPresent() ? Feather.DATABASE : Feather.BOX;
        };
    }
}
