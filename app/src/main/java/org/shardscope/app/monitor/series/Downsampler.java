package org.shardscope.app.monitor.series;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes frames in order, and merges those that share a step of the clock. A step of zero merges none. */
public final class Downsampler {
    private final long stepMillis;
    private final List<Frame> finished = new ArrayList<>();
    private @Nullable FrameMerger open;

    public Downsampler(long stepMillis) {
        this.stepMillis = stepMillis;
    }

    public void add(Frame frame) {
        if (stepMillis == 0) {
            finished.add(frame);
        } else if (open == null) {
            open = new FrameMerger(frame);
        } else if (!open.offer(frame, stepMillis)) {
            finished.add(open.merged());
            open = new FrameMerger(frame);
        }
    }

    /** The frames finished since the last call, and then the unfinished one as it stands, which a later call gives again. */
    public List<Frame> drain() {
        List<Frame> frames = new ArrayList<>(finished);
        finished.clear();
        if (open != null) {
            frames.add(open.merged());
        }
        return frames;
    }
}
