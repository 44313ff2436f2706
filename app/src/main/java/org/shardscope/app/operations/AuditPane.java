package org.shardscope.app.operations;

import atlantafx.base.controls.Spacer;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.actions.AuditEntry;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.Rows;

/** What has been done to this cluster from this computer. */
final class AuditPane implements AdminPane {
    private static final Status NO_OUTCOME = new Status("No outcome yet", Tone.WARNING);

    private final AuditLogViewModel model;
    private final Rows<AuditEntry> list = new Rows<AuditEntry>("audit", entry -> entry.began() + entry.title())
            .text("When", 150, entry -> Words.moment(entry.began()))
            .text("Who", 90, AuditEntry::user)
            .wide("Action", 360, AuditEntry::title)
            .status("Outcome", 150, AuditPane::status)
            .wide(
                    "Result",
                    300,
                    entry -> entry.outcome()
                            .flatMap(outcome -> outcome.message().lines().findFirst())
                            .orElse(""));

    private final VBox root;

    AuditPane(AdminWorkspace workspace) {
        model = new AuditLogViewModel(workspace);
        TextField search = Widgets.searchField("Search the log");
        model.searchProperty().bind(search.textProperty());
        search.setId("audit-search");
        list.follow(
                model.contents(),
                _ -> model.matching(),
                StateView.empty(
                        Feather.FILE_TEXT,
                        "No action is recorded",
                        "Each action on this cluster is logged before it runs."));
        model.searchProperty().subscribe(_ -> list.show(model.matching()));
        Label damage = Widgets.notice("audit-damage", Tone.WARNING);
        damage.textProperty().bind(model.damage());
        TextArea details = Widgets.readable("audit-details");
        details.setPrefHeight(130);
        details.setMinHeight(Region.USE_PREF_SIZE);
        Widgets.showWhile(details, list.selectedProperty().map(Optional::isPresent));
        list.selectedProperty()
                .subscribe(entry -> Widgets.update(
                        details, entry.map(AuditLogViewModel::describe).orElse("")));
        Button copyPath = Widgets.smallButton(
                "copy-audit-path",
                "Copy the file's path",
                () -> Widgets.copyToClipboard(model.file().toString()));
        root = Layouts.column(
                damage,
                Layouts.even(new Panel(
                        "Audit log",
                        new VBox(Layouts.even(list.view()), details),
                        Widgets.muted("Actions taken from this computer"),
                        new Spacer(),
                        search,
                        copyPath)));
    }

    private static Status status(AuditEntry entry) {
        return entry.outcome()
                .map(outcome ->
                        new Status(outcome.kind().label(), outcome.kind().tone()))
                .orElse(NO_OUTCOME);
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void shown() {
        model.contents().refresh();
    }

    @Override
    public void tick() {
        model.contents().tick();
    }

    @Override
    public boolean showsOneKeyspace() {
        return false;
    }

    @Override
    public boolean needsVtctld() {
        return false;
    }
}
