package org.shardscope.app.workbench.plan;

import atlantafx.base.theme.Styles;
import java.util.List;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.workbench.plan.advice.Advice;

/** Each finding about a plan, with its remedies. */
final class AdviceList extends ScrollPane {
    AdviceList(ObservableValue<List<Advice>> advice) {
        setFitToWidth(true);
        advice.subscribe(all -> {
            setFitToHeight(all.isEmpty());
            setContent(all.isEmpty() ? StateView.loading("Reading the VSchema and the servers' plans", "") : list(all));
        });
    }

    private static Node list(List<Advice> all) {
        VBox list = new VBox(all.stream().map(AdviceList::card).toArray(Node[]::new));
        list.getStyleClass().add("advice-list");
        if (all.stream().anyMatch(advice -> !advice.remedies().isEmpty())) {
            list.getChildren()
                    .add(Widgets.wrapped(
                            "A remedy that changes routing was tried on a copy of the VSchema. An index was not tried.",
                            Styles.TEXT_SUBTLE));
        }
        return list;
    }

    private static Node card(Advice advice) {
        VBox card = new VBox(
                Widgets.wrapped(advice.title(), "advice-title", "strong"),
                Widgets.wrapped(advice.detail(), "advice-detail", Styles.TEXT_MUTED));
        card.getStyleClass().add("advice");
        advice.tone().applyTo(card);
        for (Advice.Remedy remedy : advice.remedies()) {
            Label text = Widgets.wrapped(remedy.text(), "advice-remedy");
            HBox row = new HBox(new FontIcon(Feather.CORNER_DOWN_RIGHT), text);
            row.getStyleClass().add("advice-row");
            if (!remedy.snippet().isEmpty()) {
                row.getChildren()
                        .add(Widgets.iconButton(
                                "Copy:\n" + remedy.snippet(),
                                Feather.COPY,
                                () -> Widgets.copyToClipboard(remedy.snippet())));
            }
            card.getChildren().add(row);
        }
        return card;
    }
}
