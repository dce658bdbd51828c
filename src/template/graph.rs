//! Order and cycles among things that depend on each other.

pub struct Order {
    /// Each node after those that it depends on, as far as cycles allow.
    pub nodes: Vec<usize>,
    /// In each, a node depends on the next and the last on the first. No two share a node, since one
    /// wrong reference may close many cycles.
    pub cycles: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Not,
    /// At this depth of the current path.
    Open(usize),
    Done,
}

/// `edges[n]` holds the nodes that `n` depends on. It does not recurse: a chain may be as long as the file.
pub fn order(edges: &[Vec<usize>]) -> Order {
    let mut order = Order { nodes: Vec::with_capacity(edges.len()), cycles: Vec::new() };
    let mut visits = vec![Visit::Not; edges.len()];
    // Each step of the path: a node, and how many of its edges have been followed.
    let mut path: Vec<(usize, usize)> = Vec::new();
    // The steps above this depth lead into a cycle that has been listed.
    let mut free_from = 0;
    for start in 0..edges.len() {
        if visits[start] == Visit::Not {
            visits[start] = Visit::Open(0);
            path.push((start, 0));
        }
        while let Some((node, followed)) = path.last_mut() {
            let Some(&next) = edges[*node].get(*followed) else {
                visits[*node] = Visit::Done;
                order.nodes.push(*node);
                path.pop();
                free_from = free_from.min(path.len());
                continue;
            };
            *followed += 1;
            match visits[next] {
                Visit::Not => {
                    visits[next] = Visit::Open(path.len());
                    path.push((next, 0));
                }
                Visit::Open(depth) if depth >= free_from => {
                    order.cycles.push(path[depth..].iter().map(|&(node, _)| node).collect());
                    free_from = path.len();
                }
                Visit::Open(_) | Visit::Done => {}
            }
        }
    }
    order
}

/// "`A` → `B` → `A`".
pub fn show_cycle<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const LONGEST: usize = 12;
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names.by_ref().take(LONGEST).map(|name| format!("`{name}`")).collect();
    shown.extend(names.next().map(|_| "…".to_owned()));
    shown.extend(shown.first().cloned());
    shown.join(" → ")
}

/// For each node, a number that it shares with exactly those that it both depends on and is needed by.
pub fn components(edges: &[Vec<usize>], order: &Order) -> Vec<usize> {
    let mut needed_by = vec![Vec::new(); edges.len()];
    for (from, needs) in edges.iter().enumerate() {
        needs.iter().for_each(|&to| needed_by[to].push(from));
    }
    let mut components = vec![None; edges.len()];
    for &leader in order.nodes.iter().rev() {
        let mut pending = vec![leader];
        while let Some(node) = pending.pop() {
            if components[node].is_none() {
                components[node] = Some(leader);
                pending.extend(&needed_by[node]);
            }
        }
    }
    components.into_iter().flatten().collect()
}
