package org.shardscope.app.advise.view;

import java.util.Locale;
import java.util.function.ToDoubleFunction;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Region;
import org.shardscope.app.advise.routing.Reach;

/** A report's shares as one bar, from the best reach to the worst. */
final class ShareBar extends GridPane {
    ShareBar(ToDoubleFunction<Reach> share) {
        getStyleClass().add("share-bar");
        // The grid would otherwise grow until its smallest share is as wide as a swatch.
        setMinWidth(0);
        setPrefWidth(0);
        for (Reach reach : Reach.values()) {
            if (share.applyAsDouble(reach) > 0) {
                ColumnConstraints column = new ColumnConstraints();
                column.setPercentWidth(100 * share.applyAsDouble(reach));
                add(swatch(reach), getColumnConstraints().size(), 0);
                getColumnConstraints().add(column);
            }
        }
    }

    /** A patch of the reach's colour. */
    static Region swatch(Reach reach) {
        Region swatch = new Region();
        swatch.getStyleClass().addAll("reach", reach.name().toLowerCase(Locale.ROOT));
        return swatch;
    }
}
