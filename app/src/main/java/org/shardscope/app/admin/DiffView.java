package org.shardscope.app.admin;

import java.util.Locale;
import javafx.css.PseudoClass;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import org.jspecify.annotations.Nullable;

/** Shows a difference, with its removed and added lines in colour. */
public final class DiffView extends ListView<DiffLine> {
    public DiffView(String id) {
        setId(id);
        getStyleClass().add("diff");
        setFixedCellSize(20);
        setMinSize(0, 0);
        setCellFactory(_ -> new ListCell<>() {
            @Override
            protected void updateItem(@Nullable DiffLine line, boolean empty) {
                super.updateItem(line, empty);
                setText(line == null ? null : line.marked());
                for (DiffLine.Kind kind : DiffLine.Kind.values()) {
                    pseudoClassStateChanged(
                            PseudoClass.getPseudoClass(kind.name().toLowerCase(Locale.ROOT)),
                            line != null && line.kind() == kind);
                }
            }
        });
    }
}
