/** The SHOW statements about tablets and throttlers, in vtgate's shapes. */
@NullMarked
package org.shardscope.engine.gateway.session.show;

import org.jspecify.annotations.NullMarked;
