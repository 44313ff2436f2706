package org.shardscope.app.workbench;

import atlantafx.base.theme.Styles;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.css.PseudoClass;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.ui.Dividers;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.workbench.tabs.OpenTabs;
import org.shardscope.app.workbench.tabs.QueryTab;
import org.shardscope.app.workbench.tabs.WorkbenchServices;

/** The strip of tabs with the current one's editor, and below it that tab's results. A tab's views are built when it is first shown. */
final class TabArea extends SplitPane {
    private final OpenTabs tabs;
    private final WorkbenchServices workspace;
    private final TabPane strip = new TabPane();
    private final StackPane upper = new StackPane(StateView.loading("Opening your tabs", ""));
    private final StackPane lower = new StackPane();
    private final Map<QueryTab, Tab> headers = new HashMap<>();
    private final Map<QueryTab, TabView> views = new HashMap<>();
    private boolean arranging;
    private final VBox panel;
    private Optional<Double> editorShare = Optional.empty();

    TabArea(OpenTabs tabs, WorkbenchServices workspace, Node... besideTabs) {
        this.tabs = tabs;
        this.workspace = workspace;
        strip.setId("tabs");
        strip.getStyleClass().addAll(Styles.DENSE, "pages", "strip");
        strip.setTabClosingPolicy(TabPane.TabClosingPolicy.ALL_TABS);
        strip.setFocusTraversable(false);
        strip.setPrefWidth(0);
        HBox header = new HBox(Layouts.growing(strip));
        header.getChildren().addAll(besideTabs);
        header.getStyleClass().add("tab-row");
        upper.setMinSize(0, 0);
        lower.setMinSize(0, 120);
        panel = new VBox(header, Widgets.dismissible("tabs-problem", tabs.problemProperty()), Layouts.growing(upper));
        panel.getStyleClass().add("panel");
        getItems().addAll(panel, lower);
        setOrientation(Orientation.VERTICAL);
        Dividers.place(this, "editor", 0.39);
        tabs.all().subscribe(this::arrange);
        tabs.currentProperty().subscribe((_, _) -> showCurrent());
        strip.getSelectionModel().selectedItemProperty().subscribe((_, selected) -> {
            if (!arranging && selected != null && selected.getUserData() instanceof QueryTab tab) {
                tabs.currentProperty().set(tab);
            }
        });
    }

    Optional<TabView> current() {
        return tabs.current().map(views::get);
    }

    /** An editor that has just been added can take the focus only once it has been laid out. */
    void focusEditor() {
        if (getScene() != null) {
            getScene().getRoot().applyCss();
            getScene().getRoot().layout();
            current().ifPresent(TabView::focus);
        }
    }

    void close() {
        views.values().forEach(TabView::close);
    }

    private void arrange() {
        arranging = true;
        for (QueryTab gone : headers.keySet().stream()
                .filter(tab -> !tabs.all().contains(tab))
                .toList()) {
            strip.getTabs().remove(headers.remove(gone));
            Optional.ofNullable(views.remove(gone)).ifPresent(TabView::close);
        }
        for (int index = 0; index < tabs.all().size(); index++) {
            QueryTab tab = tabs.all().get(index);
            if (!headers.containsKey(tab)) {
                headers.put(tab, header(tab));
                strip.getTabs().add(index, headers.get(tab));
            }
        }
        tabs.current().map(headers::get).ifPresent(strip.getSelectionModel()::select);
        arranging = false;
    }

    private void showCurrent() {
        tabs.current().ifPresent(tab -> {
            TabView view = views.computeIfAbsent(tab, _ -> new TabView(tab, workspace));
            strip.getSelectionModel().select(headers.get(tab));
            upper.getChildren().setAll(view.upper());
            lower.getChildren().setAll(view.lower());
            fit(tab.browser().isPresent());
            focusEditor();
        });
    }

    /** A table's rows take the room that an editor would. */
    private void fit(boolean table) {
        if (table && editorShare.isEmpty()) {
            editorShare = Optional.of(getDividerPositions()[0]);
        }
        upper.setMinHeight(table ? USE_PREF_SIZE : 0);
        panel.pseudoClassStateChanged(PseudoClass.getPseudoClass("fitted"), table);
        panel.setMaxHeight(table ? USE_PREF_SIZE : Double.MAX_VALUE);
        if (table) {
            setDividerPositions(0);
        } else {
            editorShare.ifPresent(this::setDividerPositions);
            editorShare = Optional.empty();
        }
    }

    private Tab header(QueryTab tab) {
        Tab header = new Tab();
        header.setUserData(tab);
        header.textProperty()
                .bind(Bindings.createStringBinding(
                        () -> tab.title()
                                + (tab.unsaved().get()
                                                && tab.fileProperty().get().isPresent()
                                        ? " *"
                                        : ""),
                        tab.unsaved(),
                        tab.fileProperty()));
        header.tooltipProperty()
                .bind(tab.fileProperty()
                        .map(file ->
                                file.map(saved -> new Tooltip(saved.path())).orElse(null)));
        header.graphicProperty()
                .bind(Bindings.createObjectBinding(
                        () -> mark(tab).orElse(null),
                        tab.runner().runningProperty(),
                        tab.session().transactionProperty()));
        header.setOnCloseRequest(request -> {
            request.consume();
            tabs.close(tab);
        });
        return header;
    }

    /** So that a transaction in a tab out of sight is not forgotten. */
    private static Optional<Node> mark(QueryTab tab) {
        Optional<Tone> tone =
                switch (tab.session().transactionProperty().get()) {
                    case OPEN -> Optional.of(Tone.WARNING);
                    case LOST -> Optional.of(Tone.DANGER);
                    case NONE -> Optional.empty();
                };
        return (tab.runner().runningProperty().get() ? Optional.of(Tone.ACCENT) : tone)
                .<Node>map(Widgets::dot)
                .or(() -> tab.browser().map(_ -> new FontIcon(Feather.GRID)));
    }
}
