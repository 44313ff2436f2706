package org.shardscope.app.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.shardscope.app.ui.Navigator;
import org.shardscope.app.ui.Place;

/** Notes where a screen sends the user. */
public record Visits(List<Place> places) implements Navigator {
    public Visits() {
        this(new CopyOnWriteArrayList<>());
    }

    @Override
    public void show(Place place) {
        places.add(place);
    }

    @Override
    public void openSql(String sql, String target) {
        show(Place.WORKBENCH);
    }
}
