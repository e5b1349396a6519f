//! A map whose copies share their memory: a persistent Patricia trie (Morrison 1968).
//!
//! Each branch splits its keys at the highest bit in which they differ. So the tree's form depends only on its keys,
//! and it is never deeper than a key is long. A clone copies one pointer. A change copies the nodes on the way to its
//! leaf, and only those that another clone holds too.

#[cfg(not(target_has_atomic = "ptr"))]
pub(super) use alloc::rc::Rc as Shared;
#[cfg(target_has_atomic = "ptr")]
pub(super) use alloc::sync::Arc as Shared;

#[derive(Clone)]
pub(super) struct Trie<V> {
    root: Option<Shared<Node<V>>>,
}

/// The keys from `low` to `high`: all those that start with the bits which the two share.
#[derive(Clone)]
struct Node<V> {
    low: u128,
    high: u128,
    content: Content<V>,
}

#[derive(Clone)]
enum Content<V> {
    Leaf(V),
    Branch([Shared<Node<V>>; 2]),
}

impl<V> Node<V> {
    fn spans(&self, key: u128) -> bool {
        (self.low..=self.high).contains(&key)
    }

    /// Which child of a branch a key within its span belongs to.
    fn side(&self, key: u128) -> usize {
        usize::from(key - self.low > (self.high - self.low) / 2)
    }
}

impl<V: Clone + PartialEq> Trie<V> {
    pub(super) const EMPTY: Self = Self { root: None };

    pub(super) fn is_empty(&self) -> bool {
        self.root.is_none()
    }

    pub(super) fn get(&self, key: u128) -> Option<&V> {
        let mut node = self.root.as_deref()?;
        while node.spans(key) {
            match &node.content {
                Content::Leaf(value) => return Some(value),
                Content::Branch(children) => node = &children[node.side(key)],
            }
        }
        None
    }

    pub(super) fn insert(&mut self, key: u128, value: V) {
        let leaf = Shared::new(Node { low: key, high: key, content: Content::Leaf(value) });
        match &mut self.root {
            Some(root) => insert(root, leaf),
            None => self.root = Some(leaf),
        }
    }

    pub(super) fn remove(&mut self, key: u128) {
        match &mut self.root {
            Some(root) if root.low != root.high => remove(root, key),
            root => drop(root.take_if(|leaf| leaf.low == key)),
        }
    }

    /// Calls `test` on entries in order until it holds, and says whether it did. It skips each span of keys for whose
    /// first and last `wanted` is false.
    pub(super) fn any(
        &self,
        wanted: impl Fn(u128, u128) -> bool,
        mut test: impl FnMut(u128, &V) -> bool,
    ) -> bool {
        self.root.as_ref().is_some_and(|root| any(root, &wanted, &mut test))
    }

    /// Calls `visit` on every entry in order, but for the spans that are not `wanted`.
    pub(super) fn for_each(
        &self,
        wanted: impl Fn(u128, u128) -> bool,
        mut visit: impl FnMut(u128, &V),
    ) {
        self.any(wanted, |key, value| {
            visit(key, value);
            false
        });
    }

    /// Calls `visit` on each entry that `other` lacks, or has another value for. What the two share is not read.
    pub(super) fn for_each_difference(&self, other: &Self, mut visit: impl FnMut(u128, &V)) {
        if let Some(root) = &self.root {
            difference(root, other.root.as_deref(), &mut visit);
        }
    }
}

fn insert<V: Clone>(node: &mut Shared<Node<V>>, leaf: Shared<Node<V>>) {
    let key = leaf.low;
    if !node.spans(key) {
        let free_bits = u128::MAX >> (key ^ node.low).leading_zeros();
        let children = if key < node.low { [leaf, node.clone()] } else { [node.clone(), leaf] };
        let (low, high) = (key & !free_bits, key | free_bits);
        *node = Shared::new(Node { low, high, content: Content::Branch(children) });
    } else if node.low == node.high {
        *node = leaf;
    } else {
        let side = node.side(key);
        if let Content::Branch(children) = &mut Shared::make_mut(node).content {
            insert(&mut children[side], leaf);
        }
    }
}

fn remove<V: Clone>(branch: &mut Shared<Node<V>>, key: u128) {
    if !branch.spans(key) || branch.low == branch.high {
        return;
    }
    let side = branch.side(key);
    if let Content::Branch(children) = &mut Shared::make_mut(branch).content {
        if (children[side].low, children[side].high) == (key, key) {
            *branch = children[1 - side].clone();
        } else {
            remove(&mut children[side], key);
        }
    }
}

fn any<V>(
    node: &Node<V>,
    wanted: &impl Fn(u128, u128) -> bool,
    test: &mut impl FnMut(u128, &V) -> bool,
) -> bool {
    wanted(node.low, node.high)
        && match &node.content {
            Content::Leaf(value) => test(node.low, value),
            Content::Branch(children) => children.iter().any(|child| any(child, wanted, test)),
        }
}

fn difference<V: PartialEq>(
    node: &Node<V>,
    mut other: Option<&Node<V>>,
    visit: &mut impl FnMut(u128, &V),
) {
    // Narrow `other` down until it is no wider than `node`.
    while let Some(wider @ Node { content: Content::Branch(children), .. }) = other
        && wider.spans(node.low)
        && wider.high - wider.low > node.high - node.low
    {
        other = Some(&children[wider.side(node.low)]);
    }
    if other.is_some_and(|other| core::ptr::eq(node, other)) {
        return;
    }
    match (&node.content, other) {
        (Content::Leaf(value), Some(Node { low, content: Content::Leaf(theirs), .. }))
            if *low == node.low && value == theirs => {}
        (Content::Leaf(value), _) => visit(node.low, value),
        (Content::Branch(children), _) => {
            children.iter().for_each(|child| difference(child, other, visit))
        }
    }
}
