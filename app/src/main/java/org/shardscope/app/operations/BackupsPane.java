package org.shardscope.app.operations;

import atlantafx.base.controls.Spacer;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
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
import org.shardscope.client.admin.Backup;

/** The backups of the keyspace's shards. */
final class BackupsPane implements AdminPane {
    private final BackupsViewModel model;
    private final Rows<Backup> list = new Rows<Backup>("backups", backup -> backup.shard() + "/" + backup.name())
            .text("Shard", 110, Backup::shard)
            .text("Taken", 160, backup -> backup.taken().map(Words::moment).orElse("Unknown"))
            .number("Age", 110, backup -> backup.taken().map(Words::age).orElse("Unknown"))
            .text("From tablet", 170, Backup::tablet)
            .status("Complete", 120, BackupsPane::condition)
            .wide("Name", 360, Backup::name);
    private final VBox root;

    BackupsPane(AdminWorkspace workspace) {
        model = new BackupsViewModel(workspace);
        Label gaps = Widgets.notice("backup-gaps", Tone.WARNING);
        gaps.textProperty().bind(model.gaps());
        list.follow(
                model.backups(), BackupsViewModel::all, StateView.empty(Feather.ARCHIVE, "No backups were found", ""));
        HBox buttons = Layouts.row(
                Widgets.smallButton("refresh-backups", "Refresh", model::read),
                list.button("remove-backup", "Remove…", _ -> true, model::remove),
                list.button("restore-backup", "Restore…", Backup::mayBeRestorable, model::restore),
                Widgets.mainButton("take-backup", "Take backup…", model::take));
        root = Layouts.column(gaps, Layouts.even(new Panel("Backups", list.view(), new Spacer(), buttons)));
    }

    private static Status condition(Backup backup) {
        return switch (backup.condition()) {
            case SOUND -> new Status("Yes", Tone.SUCCESS);
            case UNCHECKED -> new Status("Unknown", Tone.NEUTRAL);
            case INCOMPLETE -> new Status("No", Tone.DANGER);
            case INVALID -> new Status("Invalid", Tone.DANGER);
        };
    }

    @Override
    public Node view() {
        return root;
    }

    /** The ages go on, though the list is not read again. */
    @Override
    public void tick() {
        list.view().refresh();
    }

    @Override
    public void shown() {
        model.read();
    }

    @Override
    public void keyspaceChosen() {
        model.read();
    }
}
