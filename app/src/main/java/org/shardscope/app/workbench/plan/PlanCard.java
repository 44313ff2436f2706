package org.shardscope.app.workbench.plan;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Label;
import javafx.scene.control.MenuItem;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.scene.text.Text;
import javafx.scene.text.TextFlow;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.client.topology.Topology;

/** One operator of a drawn plan. */
final class PlanCard extends VBox {
    /** The first two have their own place on the card; the last only serves to fetch column types. */
    private static final Set<String> NOT_LISTED = Set.of("Query", "VitessWouldRefuse", "FieldQuery");

    private static final int SHOWN_CHARS = 400;
    private static final int SHOWN_SHARDS = 16;

    PlanCard(PlanNode node, Topology topology) {
        getStyleClass().add("plan-card");
        pseudoClassStateChanged(
                PseudoClass.getPseudoClass("route"), node.target().isPresent());
        getChildren().add(heading(node));
        node.properties().keySet().stream()
                .filter(name -> !NOT_LISTED.contains(name))
                .forEach(name -> getChildren().add(property(name, node.property(name))));
        String sql = node.property("Query");
        if (!sql.isEmpty()) {
            Label query = wrapped(sql, "plan-sql", "mono");
            MenuItem copy = new MenuItem("Copy SQL");
            copy.setOnAction(_ -> Widgets.copyToClipboard(sql));
            query.setContextMenu(new ContextMenu(copy));
            getChildren().add(query);
        }
        node.target()
                .ifPresent(target -> getChildren().add(shards(node.shards(topology), target.keyspace(), topology)));
        String refusal = node.property("VitessWouldRefuse");
        if (!refusal.isEmpty()) {
            getChildren().add(wrapped(refusal, "plan-refusal"));
        }
    }

    private static Node heading(PlanNode node) {
        HBox heading = new HBox(new FontIcon(icon(node)), Widgets.label(node.operator(), "strong"));
        heading.getStyleClass().add("plan-heading");
        if (!node.variant().isEmpty() && !node.variant().equals(node.operator())) {
            heading.getChildren()
                    .add(Widgets.badge(
                            node.variant(),
                            switch (node.variant()) {
                                case "Scatter" -> Tone.WARNING;
                                case "EqualUnique", "Unsharded", "Reference" -> Tone.SUCCESS;
                                default -> Tone.NEUTRAL;
                            }));
        }
        heading.getChildren().addAll(new Spacer(), Widgets.muted(node.inputName()));
        return heading;
    }

    private static Ikon icon(PlanNode node) {
        return node.target().isPresent()
                ? Feather.DATABASE
                : switch (node.operator()) {
                    case "Join", "SemiJoin" -> Feather.GIT_MERGE;
                    case "Sort" -> Feather.BAR_CHART;
                    case "Aggregate", "Distinct" -> Feather.LAYERS;
                    case "Limit" -> Feather.SCISSORS;
                    case "Filter" -> Feather.FILTER;
                    case "Projection", "SimpleProjection" -> Feather.COLUMNS;
                    case "Gather" -> Feather.INBOX;
                    default -> Feather.BOX;
                };
    }

    private static Node property(String name, String value) {
        Text key = new Text(name + "  ");
        key.getStyleClass().add("plan-key");
        TextFlow line = new TextFlow(key, new Text(shortened(value)));
        line.getStyleClass().add("plan-property");
        return line;
    }

    private static Node shards(Optional<List<String>> reached, String keyspace, Topology topology) {
        FlowPane row = new FlowPane(4, 4);
        row.getStyleClass().add("plan-shards");
        if (reached.isEmpty()) {
            row.getChildren().add(wrapped("Shards of " + keyspace + " chosen as it runs", Styles.TEXT_MUTED));
            return row;
        }
        List<String> names = reached.get();
        String outOf = topology.keyspace(keyspace)
                .map(found -> names.size() + " of "
                        + Words.count(found.servingShards().size(), "shard"))
                .orElse(Words.count(names.size(), "shard"));
        row.getChildren().add(Widgets.muted(outOf + " in " + keyspace + " "));
        names.stream().limit(SHOWN_SHARDS).forEach(name -> row.getChildren().add(Widgets.badge(name, Tone.ACCENT)));
        if (names.size() > SHOWN_SHARDS) {
            row.getChildren().add(Widgets.muted("and " + (names.size() - SHOWN_SHARDS) + " more"));
        }
        return row;
    }

    private static Label wrapped(String text, String... styleClasses) {
        Label label = Widgets.label(shortened(text), styleClasses);
        label.setWrapText(true);
        label.setMaxWidth(Double.MAX_VALUE);
        return label;
    }

    private static String shortened(String text) {
        return text.length() > SHOWN_CHARS ? text.substring(0, SHOWN_CHARS) + "…" : text;
    }
}
