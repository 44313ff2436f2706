package org.shardscope.app.advise.view;

import java.util.Locale;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Region;
import org.shardscope.app.advise.routing.Reach;
import org.shardscope.app.advise.routing.Report;

/** A report's shares as one bar, from the best reach to the worst. */
final class ShareBar extends GridPane {
    ShareBar(Report report) {
        getStyleClass().add("share-bar");
        for (Reach reach : Reach.values()) {
            if (report.share(reach) > 0) {
                ColumnConstraints column = new ColumnConstraints();
                column.setPercentWidth(100 * report.share(reach));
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
