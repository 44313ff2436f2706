/** What real Vitess would refuse, or answer otherwise than one server, for those who rehearse here. */
@NullMarked
package org.shardscope.engine.plan.vitess;

import org.jspecify.annotations.NullMarked;
