// Names that are mangled, classes that are passed in special ways, and a throw.
#include <cstdio>
#include <memory>
#include <stdexcept>

#ifdef __clang__
#define KEPT __attribute__((noinline))
#else
#define KEPT __attribute__((noipa))
#endif

volatile int one = 1, sink;

namespace shop
{
struct Base {
	int id = 4;
};

struct Cart : Base {
	long total = 0;

	KEPT int add(int price)
	{
		if (price < 0)
			throw std::invalid_argument("price");
		return total += price;
	}

	KEPT int add(int price, char count)
	{
		return total += price * count;
	}

	KEPT int operator()(int share) const
	{
		return total / share;
	}
};

namespace
{
KEPT int hidden(int share)
{
	return share;
}
}

template <typename Number> KEPT Number larger(const Number &a, Number b)
{
	return a > b ? a : b;
}

KEPT int own(std::unique_ptr<int> owned, int extra)
{
	return *owned + extra;
}
}

int main()
{
	shop::Cart cart;

	sink = cart.add(5 * one);
	sink = cart.add(2 * one, 3 * one);
	sink = cart(shop::hidden(2 * one));
	try {
		cart.add(-one);
	} catch (const std::invalid_argument &) {
		puts("caught");
	}
	return shop::larger<long>(8 * one, 9 * one) + shop::own(std::make_unique<int>(one), 6 * one) - 16;
}
