package org.shardscope.app.advise.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.junit.jupiter.api.Test;
import org.shardscope.app.advise.routing.Reach;

class ShareBarTest {
    @Test
    void aTinyShareDoesNotStretchTheBarOutOfSight() {
        Map<Reach, Double> shares = Map.of(Reach.ONE_SHARD, 0.5, Reach.LOOKUP, 0.001, Reach.SCATTER, 0.499);
        ShareBar bar = new ShareBar(reach -> shares.getOrDefault(reach, 0.0));
        bar.getChildren().forEach(swatch -> ((Region) swatch).setMinWidth(2));
        VBox card = new VBox(bar);
        card.resize(200, 10);
        card.layout();
        assertThat(((Region) bar.getChildren().getFirst()).getWidth()).isCloseTo(100, within(1.0));
    }
}
