package org.shardscope.app.collation.audit.view;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import javafx.collections.FXCollections;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.collation.audit.Audit;
import org.shardscope.app.collation.audit.AuditFinding;
import org.shardscope.app.collation.controls.ExplorerParts;
import org.shardscope.app.collation.server.SessionSource;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;

/** The Audit tab. */
public final class AuditTab implements Screen {
    private static final int MOST_FINDINGS_SHOWN = 200;
    private static final int MOST_COLUMNS_SHOWN = 12;

    private final Polled<Audit> audit;
    private final SessionSource sessions;
    private final ComboBox<String> keyspace;
    private final VBox root = new VBox();
    private final Label summary = Widgets.muted("");
    private final Button copy;

    /** The first keyspace is chosen at first. */
    public AuditTab(SessionSource sessions, List<String> keyspaces, Tasks tasks) {
        this.sessions = sessions;
        audit = new Polled<>(tasks);
        keyspace = new ComboBox<>(FXCollections.observableArrayList(keyspaces));
        keyspace.setValue(keyspaces.getFirst());
        keyspace.setOnAction(_ -> shown());
        summary.setId("audit-summary");
        copy = Widgets.button(
                "Copy report",
                Feather.COPY,
                () -> audit.value().map(Audit::report).ifPresent(Widgets::copyToClipboard));
        Button again = Widgets.button("Audit again", Feather.REFRESH_CW, this::shown);
        root.getStyleClass().add("explorer-tab");
        root.getChildren()
                .addAll(
                        ExplorerParts.card(Layouts.row(
                                ExplorerParts.labelled("Keyspace", keyspace), summary, new Spacer(), copy, again)),
                        new VBox());
        summary.textProperty().bind(audit.text(Audit::summary));
        audit.stateProperty().subscribe(this::show);
    }

    private void show(Polled.State<Audit> state) {
        copy.setDisable(state.value().isEmpty());
        Node content = state.value()
                .map(done -> done.findings().isEmpty() ? allClear() : cards(done.findings()))
                .orElseGet(() -> ExplorerParts.filling(state.failure()
                        .map(reason -> StateView.error("The audit did not finish", reason))
                        .orElseGet(() -> StateView.loading("Reading the schema", ""))));
        root.getChildren().set(1, content);
    }

    private static Node allClear() {
        StateView clear = StateView.empty(
                Feather.CHECK_CIRCLE,
                "The collations agree",
                "Columns that share a name or a foreign key have one collation, and no sharding key was found to"
                        + " separate equal values.");
        clear.getStyleClass().add("all-clear");
        return ExplorerParts.filling(clear);
    }

    private static Node cards(List<AuditFinding> findings) {
        VBox cards = new VBox(10);
        findings.stream()
                .limit(MOST_FINDINGS_SHOWN)
                .forEach(finding -> cards.getChildren().add(card(finding)));
        if (findings.size() > MOST_FINDINGS_SHOWN) {
            cards.getChildren().add(more(findings.size() - MOST_FINDINGS_SHOWN));
        }
        return Layouts.growing(Layouts.scrolling(cards));
    }

    private static Node card(AuditFinding finding) {
        Tone tone =
                switch (finding.kind()) {
                    case SHARDING_KEY, FOREIGN_KEY -> Tone.DANGER;
                    case SAME_NAME -> Tone.WARNING;
                    case UNCHECKED -> Tone.NEUTRAL;
                };
        FlowPane columns = new FlowPane(6, 6);
        finding.columns().stream()
                .limit(MOST_COLUMNS_SHOWN)
                .forEach(column -> columns.getChildren().add(Widgets.label(column, "mono", "column-chip")));
        if (finding.columns().size() > MOST_COLUMNS_SHOWN) {
            columns.getChildren().add(more(finding.columns().size() - MOST_COLUMNS_SHOWN));
        }
        VBox card = ExplorerParts.card(
                Layouts.row(
                        Widgets.label(finding.subject(), "headline"),
                        Widgets.badge(finding.kind().label(), tone)),
                columns,
                Widgets.wrapped(finding.problem()));
        finding.example()
                .ifPresent(example ->
                        card.getChildren().add(Widgets.wrapped("For example, " + example, Styles.TEXT_MUTED)));
        return card;
    }

    private static Label more(int count) {
        return Widgets.muted("The report has " + count + " more");
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void shown() {
        String name = keyspace.getValue();
        audit.readFrom(() -> Audit.run(sessions, name));
    }

    @Override
    public void close() {
        audit.clear();
    }
}
