package org.shardscope.app.advise.view;

import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.TableView;
import javafx.scene.control.TextArea;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.advise.ShardingAdvice;
import org.shardscope.app.advise.ShardingAdvice.Option;
import org.shardscope.app.advise.ShardingAdvice.TableLine;
import org.shardscope.app.advise.routing.ReachReport.Offender;
import org.shardscope.app.advise.routing.Statements.LeftOut;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.TableColumns;

/** One VSchema in detail. The chosen tab stays when another VSchema is shown, so that the two can be compared. */
final class OptionTabs extends TabPane {
    private static final int SHOWN_STATEMENT_LENGTH = 400;

    private final ShardingAdvice advice;
    private final TableView<TableLine> tables = new TableView<>();
    private final ListView<Offender> offenders = list(OptionTabs::offender, "Every statement stays on one shard");
    private final ListView<String> cautions = list(text -> Widgets.wrapped(text), "Every key holds as on one server");
    private final ListView<LeftOut> leftOut = list(OptionTabs::leftOut, "Every statement was understood");
    private final TextArea json = new TextArea();
    private final Tab offendersTab = new Tab("", offenders);
    private final Tab cautionsTab = new Tab("", cautions);

    OptionTabs(ShardingAdvice advice) {
        this.advice = advice;
        getStyleClass().add(Styles.DENSE);
        setTabClosingPolicy(TabClosingPolicy.UNAVAILABLE);
        tables.getColumns()
                .setAll(List.of(
                        TableColumns.sortable(TableColumns.text("Table", 150, TableLine::table)),
                        TableColumns.sortable(TableColumns.text("Sharding key", 140, TableLine::key)),
                        TableColumns.sortable(TableColumns.text("Lookup vindexes on", 150, TableLine::lookups)),
                        TableColumns.sortable(TableColumns.text("Sampled data", 320, TableLine::spread))));
        tables.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_FLEX_LAST_COLUMN);
        tables.getStyleClass().add(Styles.DENSE);
        json.setEditable(false);
        json.getStyleClass().add("mono");
        leftOut.getItems().setAll(advice.statements().leftOut());
        if (!advice.proposals().isEmpty()) {
            getTabs()
                    .setAll(
                            new Tab("Tables", tables),
                            offendersTab,
                            cautionsTab,
                            new Tab("VSchema", json),
                            new Tab(counted("Not routed", leftOut), leftOut));
        }
    }

    /** For advice that has no VSchema, and so no tabs. */
    Node leftOut() {
        return leftOut;
    }

    void show(Option option) {
        tables.getItems().setAll(option.tables());
        offenders.getItems().setAll(option.report().offenders());
        offendersTab.setText(counted("Worst statements", offenders));
        cautions.getItems()
                .setAll(Stream.concat(
                                option.cautions().stream(),
                                advice.notes().stream().skip(1))
                        .toList());
        cautionsTab.setText(counted("Cautions", cautions));
        json.setText(option.vschemas().toJson());
    }

    private static String counted(String title, ListView<?> list) {
        return title + " (" + Words.number(list.getItems().size(), 0) + ")";
    }

    private static Node offender(Offender offender) {
        return entry(
                offender.statement(),
                ShareBar.swatch(offender.route().reach()),
                Widgets.unclipped(
                        ShardingAdvice.percent(offender.share()) + "  "
                                + offender.route().reach().title(),
                        "strong"),
                Widgets.muted(offender.route().why()));
    }

    private static Node leftOut(LeftOut entry) {
        long line = entry.kind().line();
        return entry(
                entry.kind().text(),
                Widgets.unclipped(
                        Words.count(entry.kind().executions(), "time") + (line > 0 ? ", from line " + line : ""),
                        "strong"),
                Widgets.muted(entry.reason()));
    }

    private static Node entry(String statement, Node... heading) {
        HBox line = new HBox(heading);
        line.getStyleClass().add("share-line");
        Label sql = Widgets.wrapped(
                statement.length() > SHOWN_STATEMENT_LENGTH
                        ? statement.substring(0, SHOWN_STATEMENT_LENGTH) + " …"
                        : statement,
                "mono");
        VBox entry = new VBox(line, sql);
        entry.getStyleClass().add("entry");
        return entry;
    }

    private static <T> ListView<T> list(Function<T, Node> view, String whenEmpty) {
        ListView<T> list = new ListView<>();
        list.getStyleClass().add("entries");
        list.setPlaceholder(StateView.empty(Feather.CHECK_CIRCLE, whenEmpty, ""));
        list.setCellFactory(_ -> new ListCell<>() {
            @Override
            protected void updateItem(@Nullable T item, boolean empty) {
                super.updateItem(item, empty);
                setPrefWidth(0);
                setGraphic(item == null ? null : view.apply(item));
            }

            /** Text wraps, so a row's height follows from the list's width. */
            @Override
            protected double computePrefHeight(double width) {
                Node graphic = getGraphic();
                return graphic == null ? super.computePrefHeight(width) : 14 + graphic.prefHeight(list.getWidth() - 40);
            }
        });
        return list;
    }
}
