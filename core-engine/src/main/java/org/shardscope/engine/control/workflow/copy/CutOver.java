package org.shardscope.engine.control.workflow.copy;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.gateway.Gateway;
import org.shardscope.engine.gateway.shard.TrafficHold;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.value.SqlError;

/** Finds a moment at which clients are held and the flows have caught up, and keeps it short by giving up and trying again. */
public final class CutOver {
    /** For catching up while clients still write. */
    public static final Duration CATCH_UP_LIMIT = Duration.ofSeconds(30);

    /** How long new statements wait for transactions that were already open. */
    private static final Duration DRAIN_LIMIT = Duration.ofMillis(400);

    /** When a hold is given up if the flows have still not caught up. This leaves time for the switch itself. */
    private static final Duration HOLD_LIMIT = Duration.ofMillis(700);

    /** On a machine so busy that this many holds run out, later ones get longer. */
    private static final int SHORT_HOLDS = 5;

    private static final Duration PAUSE = Duration.ofMillis(300);

    /** With {@code force}, transactions that stay open are rolled back rather than waited for. */
    public record Patience(Duration timeout, boolean force) {
        public static final Patience USUAL = new Patience(Duration.ofSeconds(30), false);
    }

    private final Gateway gateway;
    private final TrafficHold.Scope scope;
    private final List<CopyFlow> flows;
    private int holdsRunOut;

    public CutOver(LocalTopology topology, Collection<String> keyspaces, List<CopyFlow> flows) {
        this.gateway = topology.gateway();
        this.scope = TrafficHold.Scope.of(keyspaces);
        this.flows = flows;
    }

    /**
     * Runs {@code change} once, with the targets equal to the sources and no client on either.
     *
     * @return how long clients were held
     * @throws EngineException if no such moment came in time
     */
    public Duration run(Patience patience, Runnable change) {
        Deadline deadline = Deadline.after(patience.timeout());
        while (true) {
            TrafficHold hold;
            try {
                catchUp(CATCH_UP_LIMIT);
                hold = holdCaughtUp(patience.force());
            } catch (EngineException | SqlError e) {
                if ((e instanceof SqlError && !Faults.passes(e))
                        || deadline.left().compareTo(PAUSE) < 0
                        || !Waiting.pause(PAUSE)) {
                    throw new EngineException(Faults.describe(e), e);
                }

                continue;
            }
            try (hold) {
                change.run();
                return hold.age();
            }
        }
    }

    private TrafficHold holdCaughtUp(boolean force) {
        TrafficHold hold =
                gateway.hold(scope, DRAIN_LIMIT, force ? TrafficHold.Stragglers.ROLL_BACK : TrafficHold.Stragglers.WIN);
        Duration limit = HOLD_LIMIT.multipliedBy(1L + Math.max(0, holdsRunOut - SHORT_HOLDS + 1));
        try {
            catchUp(limit.minus(hold.age()));
            return hold;
        } catch (RuntimeException e) {
            holdsRunOut += hold.age().compareTo(limit) >= 0 ? 1 : 0;
            hold.close();
            throw e;
        }
    }

    private void catchUp(Duration limit) {
        FanOut.each(flows, flow -> flow.catchUp(limit));
    }
}
