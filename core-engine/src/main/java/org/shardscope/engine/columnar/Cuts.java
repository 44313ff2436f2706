package org.shardscope.engine.columnar;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import org.shardscope.engine.binlog.Horizon;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.value.SqlError;

/** Takes cuts, one at a time so that each lies after the last, and queues them for the applier. */
final class Cuts {
    private final CommitFence fence;
    private final Map<ShardId, Learner> learners;
    private final Runnable wake;
    private final LinkedBlockingDeque<Cut> waiting = new LinkedBlockingDeque<>();
    private long taken;

    Cuts(CommitFence fence, Map<ShardId, Learner> learners, Runnable wake) {
        this.fence = fence;
        this.learners = learners;
        this.wake = wake;
    }

    synchronized Cut take() {
        Cut cut = new Cut(++taken, horizons(List.copyOf(learners.keySet())));
        waiting.add(cut);
        wake.run();
        return cut;
    }

    /** A read index that asks nothing of the applier. A learner whose primary does not answer is left out. */
    Map<Feed, Horizon> horizons(Collection<ShardId> shards) {
        Map<Feed, Horizon> horizons = new HashMap<>();
        try {
            fence.between(shards, shard -> {
                // A primary that was replaced meanwhile lacks what the new one has acknowledged.
                if (learners.get(shard) instanceof Learner learner
                        && learner.feed() instanceof Feed feed
                        && feed.horizon() instanceof Horizon horizon
                        && feed.equals(learner.feed())) {
                    horizons.put(feed, horizon);
                }
            });
        } catch (SqlError stuck) {
            horizons.clear();
        }
        return horizons;
    }

    synchronized long next() {
        return taken + 1;
    }

    boolean hasWaiting() {
        return !waiting.isEmpty();
    }

    void awaitRequest(Duration limit) throws InterruptedException {
        if (waiting.poll(limit.toMillis(), TimeUnit.MILLISECONDS) instanceof Cut first) {
            waiting.addFirst(first);
        }
    }

    List<Cut> drain() {
        List<Cut> all = new ArrayList<>();
        waiting.drainTo(all);
        return all;
    }
}
