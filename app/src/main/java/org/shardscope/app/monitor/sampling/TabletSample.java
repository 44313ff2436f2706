package org.shardscope.app.monitor.sampling;

import java.util.Optional;
import java.util.OptionalDouble;
import org.shardscope.client.topology.Tablet;

/**
 * One tablet at one moment.
 *
 * @param problem why the tablet is not serving or gave no answer; empty if all is well
 */
public record TabletSample(Tablet tablet, OptionalDouble qps, Lag lag, Optional<String> problem) {}
