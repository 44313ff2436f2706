/** The health checks that read every row. */
@NullMarked
package org.shardscope.app.health.data;

import org.jspecify.annotations.NullMarked;
