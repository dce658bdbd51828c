//! Accounts for the bytes that requests and responses hold, so that their sum is bounded.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::problem::Problem;
use super::work::LARGE_BYTES;
use crate::config::Settings;

#[derive(Clone)]
pub struct Memory {
    held: Arc<AtomicUsize>,
    capacity: usize,
}

/// One request's share, given back when it is dropped.
pub struct Reservation {
    memory: Memory,
    bytes: usize,
}

impl Memory {
    pub fn new(settings: &Settings) -> Self {
        Self { held: Arc::default(), capacity: settings.in_flight_bytes }
    }

    pub fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    /// Counts bytes that exist already, whether or not there is room for them.
    pub fn charge(&self, bytes: usize) -> Reservation {
        self.held.fetch_add(bytes, Relaxed);
        Reservation { memory: self.clone(), bytes }
    }
}

impl Reservation {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Large requests leave a quarter of the room to small ones. A request that is alone always has room.
    pub fn grow(&mut self, more: usize) -> Result<(), Problem> {
        let Memory { held, capacity } = &self.memory;
        let room = if self.bytes + more > LARGE_BYTES { capacity / 4 * 3 } else { *capacity };
        let grown = |held| if held + more <= room || held == self.bytes { Some(held + more) } else { None };
        held.fetch_update(Relaxed, Relaxed, grown)
            .map_err(|_| Problem::overloaded("the requests in flight fill the memory that is set aside for them"))?;
        self.bytes += more;
        Ok(())
    }
}

/// What is cloned with its reservation takes as much again.
impl Clone for Reservation {
    fn clone(&self) -> Self {
        self.memory.charge(self.bytes)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.memory.held.fetch_sub(self.bytes, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_requests_leave_room_for_small_ones_and_give_theirs_back() {
        let memory = Memory::new(&Settings { in_flight_bytes: 8 * LARGE_BYTES, ..Settings::default() });
        let large = memory.charge(5 * LARGE_BYTES);
        assert!(memory.charge(0).grow(2 * LARGE_BYTES).is_err());
        assert!(memory.charge(LARGE_BYTES / 2).grow(LARGE_BYTES / 2).is_ok());
        drop(large);
        assert_eq!(memory.held(), 0);
        assert!(memory.charge(0).grow(9 * LARGE_BYTES).is_ok());
    }
}
