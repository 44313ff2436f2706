/** Says how far the statements of a workload reach under a VSchema. */
@NullMarked
package org.shardscope.app.advise.routing;

import org.jspecify.annotations.NullMarked;
