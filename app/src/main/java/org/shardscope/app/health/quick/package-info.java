/** The health checks that read only metadata. */
@NullMarked
package org.shardscope.app.health.quick;

import org.jspecify.annotations.NullMarked;
