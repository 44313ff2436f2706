package org.shardscope.app.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Navigator;

/** Notes where a screen sends the user. */
public record Visits(List<Destination> places) implements Navigator {
    public Visits() {
        this(new CopyOnWriteArrayList<>());
    }

    @Override
    public void show(Destination place) {
        places.add(place);
    }

    @Override
    public void openSql(String sql, String target) {
        show(Destination.WORKBENCH);
    }

    @Override
    public void openPlan(String sql, String target) {
        show(Destination.WORKBENCH);
    }

    @Override
    public void showMoment(long time) {
        show(Destination.INCIDENTS);
    }

    @Override
    public void showTab(Destination place, String tab, String keyspace) {
        show(place);
    }
}
