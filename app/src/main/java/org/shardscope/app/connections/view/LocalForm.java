package org.shardscope.app.connections.view;

import javafx.scene.Node;
import javafx.scene.control.TextField;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.FormGrid;

/** The settings of a local cluster. */
final class LocalForm {
    private static final int MOST_SHARDS = 16;
    private static final int MOST_REPLICAS = 2;

    private LocalForm() {}

    static Node of(LocalDraft draft, AppData data, Dialogs dialogs) {
        FormGrid form = new FormGrid(1).row("Name", FormGrid.text("profile-name", draft.name, "Such as Rehearsal"));
        if (draft.profile().builtIn()) {
            TextField folder = new TextField(data.localCluster().toString());
            folder.setEditable(false);
            form.row("Folder", folder);
        } else {
            form.row(
                    "Folder",
                    FormGrid.path(
                            "local-folder",
                            draft.folder,
                            "Empty, or one that holds a cluster",
                            () -> dialogs.chooseFolder("The cluster's folder")));
        }
        return form.row(
                        "Server",
                        FormGrid.path(
                                "local-server",
                                draft.server,
                                "The installed mariadbd or mysqld",
                                () -> dialogs.openFile("Choose mariadbd or mysqld")))
                .row("Shards", FormGrid.count(draft.shards, 1, MOST_SHARDS))
                .row("Replicas of each", FormGrid.count(draft.replicas, 0, MOST_REPLICAS))
                .hint(
                        "These two shape a new cluster, which gets the sample keyspace. A cluster that exists opens as it is.");
    }
}
